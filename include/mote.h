// Mote's public C interface.
#pragma once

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
