/*
 * The least that a Thrift echo server can do: one read and one write for each call, on one thread, and no decoding.
 * A framed binary call to echo becomes its own reply when two bytes change. It listens on a free loopback port, and
 * prints its URL. Linux only.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum {
    CAPACITY = 1 << 16,
    EVENTS = 64,
    /* A frame: length (4), version (3), message type (1), name (4 + 4), sequence id (4), field type (1), field id (2). */
    MESSAGE_TYPE_AT = 7,
    FIELD_ID_AT = 22,
    REPLY = 2,
};

struct connection {
    int socket;
    size_t filled;
    unsigned char bytes[CAPACITY];
};

/* Answers the frames that have arrived whole. Returns 0 if the connection must be closed. */
static int serve(struct connection *client) {
    ssize_t got = read(client->socket, client->bytes + client->filled, CAPACITY - client->filled);
    if (got <= 0) {
        return 0;
    }
    client->filled += (size_t) got;
    size_t done = 0;
    while (client->filled - done > FIELD_ID_AT) {
        uint32_t length;
        memcpy(&length, client->bytes + done, sizeof length);
        size_t frame = sizeof length + (size_t) ntohl(length);
        if (frame > client->filled - done) {
            break;
        }
        client->bytes[done + MESSAGE_TYPE_AT] = REPLY;
        client->bytes[done + FIELD_ID_AT] = 0;
        done += frame;
    }
    if (done > 0 && send(client->socket, client->bytes, done, MSG_NOSIGNAL) != (ssize_t) done) {
        return 0;
    }
    client->filled -= done;
    memmove(client->bytes, client->bytes + done, client->filled);
    return 1;
}

static void admit(int poller, int listener) {
    struct connection *client = malloc(sizeof *client);
    if (client == NULL || (client->socket = accept(listener, NULL, NULL)) < 0) {
        perror("accept");
        exit(1);
    }
    client->filled = 0;
    setsockopt(client->socket, IPPROTO_TCP, TCP_NODELAY, &(int) {1}, sizeof(int));
    epoll_ctl(poller, EPOLL_CTL_ADD, client->socket, &(struct epoll_event) {.events = EPOLLIN, .data.ptr = client});
}

int main(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *) &address, size) != 0 || listen(listener, 1024) != 0
            || getsockname(listener, (struct sockaddr *) &address, &size) != 0) {
        perror("listen");
        return 1;
    }
    printf("thrift://127.0.0.1:%d\n", ntohs(address.sin_port));
    fflush(stdout);

    int poller = epoll_create1(0);
    epoll_ctl(poller, EPOLL_CTL_ADD, listener, &(struct epoll_event) {.events = EPOLLIN, .data.ptr = NULL});
    for (;;) {
        struct epoll_event events[EVENTS];
        int ready = epoll_wait(poller, events, EVENTS, -1);
        for (int i = 0; i < ready; i++) {
            struct connection *client = events[i].data.ptr;
            if (client == NULL) {
                admit(poller, listener);
            } else if (!serve(client)) {
                close(client->socket);
                free(client);
            }
        }
    }
}
