#include "domain/post.h"

#include "base/memory.h"
#include "device/sharing.h"
#include "domain/ranks.h"

typedef struct Letter {
    struct Letter *next;
    int sender;
    ChannelTag tag;
    Buffer contents;
    size_t size; // of their live start
    Event written;
} Letter;

Status post_create(Post *post, int slices, Status (*wait)(void)) {
    *post = (Post){.wait = wait};
    TRY(ALLOCATE(post->boxes, (size_t)slices));
    post->box_count = slices;
    return MOTE_OK;
}

static void discard(Mailbox *box, Letter *letter) {
    Letter *before = NULL;
    for (Letter *other = box->first; other != letter; other = other->next) before = other;
    *(before ? &before->next : &box->first) = letter->next;
    if (box->last == letter) box->last = before;
    buffer_release(&letter->contents);
    event_release(&letter->written);
    free(letter);
}

void post_release(Post *post) {
    for (Mailbox *box = post->boxes; box < post->boxes + post->box_count; box++)
        while (box->first) discard(box, box->first);
    free(post->boxes);
    *post = (Post){0};
}

bool post_is_empty(const Post *post) {
    for (int slice = 0; slice < post->box_count; slice++)
        if (post->boxes[slice].first) return false;
    return true;
}

static Status send_letter(Mailbox *box, ChannelTag tag, Queue *queue, Peer *peer) {
    Letter *letter = NULL;
    TRY(ALLOCATE(letter, 1));
    *letter = (Letter){.sender = rank_index(), .tag = tag, .contents = peer->letter, .size = peer->send_size};
    peer->letter = (Buffer){0};
    *(box->last ? &box->last->next : &box->first) = letter;
    box->last = letter;
    box->has_news = true;
    return letter->contents.data ? event_record(&letter->written, queue) : MOTE_OK;
}

Status post_send(Post *post, const Channel *channel, Queue *queue, const void *outgoing) {
    size_t sent = 0;
    for (Peer *peer = channel->peers; peer < channel->peers + channel->peer_count; peer++) {
        if (!channel->passes_letters && peer->send_size > 0) {
            TRY(buffer_create_unset(&peer->letter, queue->device, peer->send_size, "messages"));
            TRY(queue_copy_words(queue, peer->letter.data, (const char *)outgoing + sent, peer->send_size));
        }
        if (channel->tells_sizes || peer->send_size > 0)
            TRY(send_letter(&post->boxes[peer->rank], channel->tag, queue, peer));
        sent += peer->send_size;
    }
    return MOTE_OK;
}

static Letter *find_letter(const Mailbox *box, int sender, ChannelTag tag) {
    Letter *letter = box->first;
    while (letter && (letter->sender != sender || letter->tag != tag)) letter = letter->next;
    return letter;
}

static bool expects_letter(const Channel *channel, const Peer *peer) {
    return channel->tells_sizes || peer->receive_size > 0;
}

Status post_await(Post *post, Channel *channel) {
    Mailbox *box = &post->boxes[rank_index()];
    for (Peer *peer = channel->peers; peer < channel->peers + channel->peer_count; peer++) {
        if (!expects_letter(channel, peer)) continue;
        const Letter *letter;
        while (!(letter = find_letter(box, peer->rank, channel->tag))) {
            box->has_news = false;
            TRY(post->wait());
        }
        if (!channel->tells_sizes && letter->size != peer->receive_size)
            return FAILED("slice %d got %zu bytes from slice %d, not %zu", rank_index(), letter->size,
                          peer->rank, peer->receive_size);
        peer->receive_size = letter->size;
    }
    return MOTE_OK;
}

Status post_deliver(Post *post, const Channel *channel, Queue *queue) {
    Mailbox *box = &post->boxes[rank_index()];
    size_t received = 0;
    for (Peer *peer = channel->peers; peer < channel->peers + channel->peer_count; peer++) {
        if (!expects_letter(channel, peer)) continue;
        Letter *letter = find_letter(box, peer->rank, channel->tag);
        if (letter->contents.data) TRY(queue_follow(queue, &letter->written));
        if (channel->passes_letters) {
            buffer_release(&peer->letter);
            peer->letter = letter->contents;
            letter->contents = (Buffer){0};
        } else if (peer->receive_size > 0) {
            TRY(queue_copy_words(queue, (char *)channel->incoming.data + received, letter->contents.data,
                                 peer->receive_size));
        }
        received += peer->receive_size;
        discard(box, letter);
    }
    return MOTE_OK;
}
