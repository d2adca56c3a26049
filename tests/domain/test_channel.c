// Messages of any length arrive whole, in as few rounds as the round size allows.
#include "device/upload.h"
#include "domain/channel.h"
#include "domain/ranks.h"
#include "support/harness.h"
#include "support/launch.h"

enum { RANKS = 3, ROUND = 100, LONGEST = 1000 };

static uint8_t byte_of(int from, int to, size_t place) {
    return (uint8_t)(7 * place + 31 * (size_t)from + 101 * (size_t)to);
}

// Each rank sends `size` bytes to the next, none to the one before, and five to itself.
static size_t size_between(int from, int to, size_t size) {
    return to == from ? 5 : to == (from + 1) % RANKS ? size : 0;
}

static void exchange(Device *device, Channel *channel, size_t size) {
    const int self = rank_index();
    uint8_t bytes[LONGEST + 5];
    size_t total = 0;
    for (int rank = 0; rank < RANKS; rank++) {
        channel->peers[rank].send_size = size_between(self, rank, size);
        if (!channel->tells_sizes) channel->peers[rank].receive_size = size_between(rank, self, size);
        for (size_t i = 0; i < size_between(self, rank, size); i++) bytes[total++] = byte_of(self, rank, i);
    }
    Buffer outgoing = {0};
    assert_ok(buffer_upload(&outgoing, device, bytes, total, "test"));
    transport()->most_rounds = 0;
    assert_ok(channel_send(channel, &device->queue, outgoing.data));
    assert_ok(channel_receive(channel, &device->queue));
    assert_int_equal(transport()->most_rounds, max_int(1, divide_up((int64_t)size, ROUND)));

    assert_ok(queue_download(&device->queue, bytes, channel->incoming.data, total));
    const uint8_t *next = bytes;
    for (int rank = 0; rank < RANKS; rank++) {
        assert_int_equal(channel->peers[rank].receive_size, size_between(rank, self, size));
        for (size_t i = 0; i < size_between(rank, self, size); i++)
            assert_int_equal(*next++, byte_of(rank, self, i));
    }
    buffer_release(&outgoing);
}

static void messages_arrive_whole(void **state) {
    (void)state;
    static const size_t sizes[] = {0, 1, ROUND - 1, ROUND, ROUND + 1, LONGEST, 3};
    Device *device = test_device(MOTE_SINGLE);
    transport()->round_size = ROUND;
    for (int tells_sizes = 0; tells_sizes < 2; tells_sizes++) {
        Channel channel = {.tells_sizes = tells_sizes};
        for (int rank = 0; rank < RANKS; rank++) assert_ok(channel_add_peer(&channel, rank));
        for (int i = 0; i < COUNT_OF(sizes); i++) exchange(device, &channel, sizes[i]);
        channel_release(&channel);
    }
    assert_int_equal(device->memory_used, 0);
    device_close(device);
}

static void on_three_ranks(void **state) {
    (void)state;
    assert_int_equal(launch_finish(launch_ranks(RANKS)), 0);
}

int main(int argc, char **argv) {
    return run_rank_test(argc, argv, (struct CMUnitTest)cmocka_unit_test(on_three_ranks),
                         (struct CMUnitTest)cmocka_unit_test(messages_arrive_whole));
}
