/* A Boomhall bot that walks blind. Make choose_move smarter.
 *
 * Build it with:  cc -o starter starter.c
 * Practise with:  ./starter HOST PORT --join CODE --practice
 * Without --practice, that is one of your submissions. If several assignments
 * are open, add --assignment NAME. docs/developers/bots.md has the protocol.
 */
#define _POSIX_C_SOURCE 200809L

#include <netdb.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { ROWS = 20, COLS = 50, MAX_MOVE = 900 };

struct game {
    char map[ROWS][COLS + 1];
    /* You stand at map[row][col], next to this many booms. */
    int row, col, near;
    /* 0 when a new map begins. */
    int steps;
};

/* Writes a move, like "right 5" or "d1, r2". */
static void choose_move(const struct game *game, char move[MAX_MOVE]) {
    snprintf(move, MAX_MOVE, "%s", game->col < COLS - 1 ? "right" : "down");
}

/* The rest talks to the server, and needs no change. */

static FILE *from_server;
static int server = -1;
/* The server's last answer, which is one JSON object. */
static char *answer;

static void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

/* Gives the place just after the JSON value that begins at `at`. */
static const char *skip(const char *at) {
    if (*at == '"') {
        for (at++; *at != '"'; at++) {
            at += *at == '\\';
        }
        return at + 1;
    }
    if (*at == '{' || *at == '[') {
        for (at++; *at != '}' && *at != ']';) {
            at = *at == ',' || *at == ':' ? at + 1 : skip(at);
        }
        return at + 1;
    }
    return at + strcspn(at, ",]}");
}

/* Gives the value of an object's field, or "null". The server sends no spaces. */
static const char *field(const char *object, const char *name) {
    size_t length = strlen(name);
    for (const char *at = object; *at == '{' || *at == ',';) {
        const char *key = at + 1;
        if (*key != '"') {
            break;
        }
        const char *value = skip(key) + 1;
        if (strncmp(key + 1, name, length) == 0 && key[length + 1] == '"') {
            return value;
        }
        at = skip(value);
    }
    return "null";
}

static bool is(const char *value, const char *json) {
    return strncmp(value, json, strlen(json)) == 0;
}

/* Reads a number, which may be in quotes. */
static int number(const char *object, const char *name) {
    const char *value = field(object, name);
    return atoi(value + (*value == '"'));
}

static void print_message(void) {
    const char *text = field(answer, "message");
    fprintf(stderr, "%.*s\n", (int)(skip(text) - text - 2), text + 1);
}

/* Sends a line, and tells whether the server has accepted it. */
static bool ask(const char *line) {
    static size_t room;
    dprintf(server, "%s\n", line);
    while (getline(&answer, &room, from_server) > 0 && strchr(answer, '\n')) {
        /* The banner is no JSON, and a notice is no answer. */
        if (is(field(answer, "type"), "\"answer\"")) {
            return is(field(answer, "ok"), "true");
        }
        if (is(field(answer, "type"), "\"bye\"")) {
            print_message();
        }
    }
    fail("The server closed the connection.");
    return false;
}

static void require(const char *line) {
    if (!ask(line)) {
        print_message();
        exit(1);
    }
}

static void connect_to(const char *host, const char *port) {
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM}, *all;
    if (getaddrinfo(host, port, &wanted, &all) != 0) {
        fail("There is no such host or port.");
    }
    for (const struct addrinfo *it = all; it && server < 0; it = it->ai_next) {
        server = socket(it->ai_family, it->ai_socktype, 0);
        if (connect(server, it->ai_addr, it->ai_addrlen) != 0) {
            close(server);
            server = -1;
        }
    }
    freeaddrinfo(all);
    if (server < 0 || !(from_server = fdopen(server, "r"))) {
        fail("Cannot connect to the server.");
    }
}

static struct game read_game(void) {
    const char *json = field(answer, "game"), *at = field(json, "map");
    struct game game = {.row = number(json, "row"),
                        .col = number(json, "col"),
                        .near = number(json, "near"),
                        .steps = number(json, "steps")};
    for (int row = 0; row < ROWS && (*at == '[' || *at == ','); row++) {
        memcpy(game.map[row], at + 2, COLS);
        at = skip(at + 1);
    }
    return game;
}

static bool is_playing(void) { return is(field(answer, "state"), "\"playing\""); }

static void play_map(void) {
    char move[MAX_MOVE], request[MAX_MOVE + 40];
    while (is_playing()) {
        struct game game = read_game();
        choose_move(&game, move);
        snprintf(request, sizeof request, "{\"cmd\":\"move\",\"move\":\"%s\"}", move);
        if (!ask(request)) {
            fprintf(stderr, "The move \"%s\" was refused: ", move);
            print_message();
            if (is_playing()) {
                ask("{\"cmd\":\"resign\"}");
            }
        }
    }
}

int main(int count, char **args) {
    const char *usage = "Usage: starter HOST PORT --join CODE [--practice] [--assignment NAME]";
    const char *code = NULL, *name = "";
    bool practice = false;
    for (int index = 3; index < count; index++) {
        if (strcmp(args[index], "--practice") == 0) {
            practice = true;
        } else if (strcmp(args[index], "--join") == 0 && index + 1 < count) {
            code = args[++index];
        } else if (strcmp(args[index], "--assignment") == 0 && index + 1 < count) {
            name = args[++index];
        } else {
            fail(usage);
        }
    }
    if (!code) {
        fail(usage);
    }
    char request[300];
    connect_to(args[1], args[2]);
    require("mode json");
    snprintf(request, sizeof request, "{\"cmd\":\"join\",\"code\":\"%s\"}", code);
    require(request);
    snprintf(request, sizeof request, "{\"cmd\":\"play\",\"name\":\"%s\",\"practice\":%s}", name,
             practice ? "true" : "false");
    const char *work;
    do {
        require(request);
        play_map();
        const char *result = field(answer, "result");
        work = field(answer, "homework");
        printf("Map %d: %d points, %d steps, par %d, run %d\n", number(work, "map"),
               number(result, "points"), number(field(answer, "game"), "steps"),
               number(work, "par"), number(result, "run"));
    } while (is(field(work, "last"), "false"));
    printf("%s: %.2f of 100\n", practice ? "Practice" : "Submission", atof(field(work, "mark")));
    return 0;
}
