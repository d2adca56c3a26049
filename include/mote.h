// Mote's public C interface.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// The values are also the exit statuses of the mote command.
typedef enum { MOTE_OK = 0, MOTE_FAILED = 1, MOTE_BAD_INPUT = 2 } MoteStatus;

typedef enum { MOTE_DEVICE_AUTO, MOTE_DEVICE_CPU, MOTE_DEVICE_GPU } MoteDeviceKind;
typedef enum { MOTE_SINGLE, MOTE_DOUBLE } MotePrecision;

typedef enum {
    MOTE_MESSAGE_OUTPUT,   // a line of what the run reports
    MOTE_MESSAGE_PROGRESS, // a line that the next progress line outdates
    MOTE_MESSAGE_WARNING,
} MoteMessageKind;

// Receives one message, without a final newline.
typedef void MoteMessageHandler(MoteMessageKind kind, const char *text, void *context);

const char *mote_version(void);
// One handler serves the process. Without one, messages are dropped: the library never prints or exits.
void mote_set_message_handler(MoteMessageHandler *handler, void *context);
// Why this thread's last call did not give MOTE_OK, as "file:line: cause".
const char *mote_last_error(void);
// Reports the devices, instruction sets and libraries, as messages.
void mote_report_machine(void);

typedef struct MoteSimulation MoteSimulation;

MoteStatus mote_create(MoteSimulation **simulation);
// Takes NULL too.
void mote_destroy(MoteSimulation *simulation);

// These four come before mote_open. Without them Mote takes a GPU if there is one, single precision, OpenMP's
// thread count and the best instruction set of the processor ("portable", "avx2" or "avx512").
MoteStatus mote_set_device(MoteSimulation *simulation, MoteDeviceKind kind);
MoteStatus mote_set_precision(MoteSimulation *simulation, MotePrecision precision);
MoteStatus mote_set_threads(MoteSimulation *simulation, int threads);
MoteStatus mote_set_instruction_set(MoteSimulation *simulation, const char *name);

// Opens a WarpX deck or a LAMMPS script, told apart by content; a NULL path is standard input. The arguments
// are the words that the other program takes on its command line: `key=value`, or `-var NAME VALUE`.
MoteStatus mote_open(MoteSimulation *simulation, const char *path, int argument_count,
                     const char *const *arguments);
// One of these two follows mote_open, once. A check reports the plan and the memory needed, but runs no step
// and writes no file.
MoteStatus mote_check(MoteSimulation *simulation);
MoteStatus mote_run(MoteSimulation *simulation);

#ifdef __cplusplus
}
#endif
