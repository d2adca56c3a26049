// The line reader, name suggestions and intervals.
#include "base/intervals.h"
#include "base/lines.h"
#include "base/suggest.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void expect_line(LineReader *reader, const char *expected, int number) {
    char *line = NULL;
    assert_ok(lines_next(reader, &line));
    assert_non_null(line);
    assert_string_equal(line, expected);
    assert_int_equal(reader->origin.line, number);
}

static void expect_end(LineReader *reader) {
    char *line = NULL;
    assert_ok(lines_next(reader, &line));
    assert_null(line);
    lines_close(reader);
}

static void windows_text_gives_clean_lines(void **state) {
    (void)state;
    LineReader reader;
    assert_ok(lines_open_text(&reader, "\xEF\xBB\xBFone\r\n\r\n\ttwo \r\nthree", "text"));
    expect_line(&reader, "one", 1);
    expect_line(&reader, "", 2);
    expect_line(&reader, "\ttwo ", 3);
    expect_line(&reader, "three", 4);
    expect_end(&reader);
}

static void a_line_has_any_length(void **state) {
    (void)state;
    static char text[100001];
    memset(text, 'x', sizeof text - 1);
    LineReader reader;
    assert_ok(lines_open_text(&reader, text, "text"));
    expect_line(&reader, text, 1);
    expect_end(&reader);
}

static void peeking_and_rewinding_keep_the_line_numbers(void **state) {
    (void)state;
    LineReader reader;
    const char *line = NULL;
    assert_ok(lines_open_text(&reader, "a\nb\n", "text"));
    assert_ok(lines_peek(&reader, 1, &line));
    assert_string_equal(line, "b");
    assert_ok(lines_peek(&reader, 2, &line));
    assert_null(line);
    expect_line(&reader, "a", 1);
    assert_ok(lines_rewind(&reader));
    expect_line(&reader, "a", 1);
    expect_line(&reader, "b", 2);
    expect_end(&reader);
}

static void a_live_pipe_gives_each_line_as_it_comes(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    FILE *stream = fdopen(ends[0], "r");
    LineReader reader;
    lines_open_stream(&reader, stream, "pipe");
    for (int i = 1; i <= 2; i++) {
        assert_int_equal(write(ends[1], "run\n", 4), 4);
        expect_line(&reader, "run", i);
    }
    assert_error(lines_rewind(&reader), MOTE_BAD_INPUT, "pipe:2: cannot go back");
    close(ends[1]);
    expect_end(&reader);
    fclose(stream);
}

static void expect_refusal(const char *bytes, size_t size, const char *message) {
    FILE *stream = fmemopen((void *)bytes, size, "r");
    LineReader reader;
    const char *line = NULL;
    lines_open_stream(&reader, stream, "file");
    assert_error(lines_peek(&reader, 5, &line), MOTE_BAD_INPUT, message);
    lines_close(&reader);
    fclose(stream);
}

static void what_is_not_text_is_refused(void **state) {
    (void)state;
    expect_refusal("\xFF\xFEx\0", 4, "file:1: the file is in UTF-16");
    expect_refusal("a\nb\0c\n", 6, "file:2: a NUL byte");
    expect_refusal("a\rb\r", 4, "file:1: a carriage return");
}

static void the_nearest_name_is_suggested(void **state) {
    (void)state;
    static const char *const valid[] = {"ux_th", "uz_th", "density", "density_min"};
    static const char *const cases[][2] = {{"uz_tht", "; did you mean uz_th?"},
                                           {"DENSITY", "; did you mean density?"},
                                           {"denstiy_mn", "; did you mean density_min?"},
                                           {"colour", ""}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Suggestion nearest = suggestion_for(cases[i][0]);
        for (int j = 0; j < COUNT_OF(valid); j++) suggestion_offer(&nearest, valid[j]);
        assert_string_equal(nearest.hint, cases[i][1]);
    }
}

static void intervals_give_their_next_step(void **state) {
    (void)state;
    Interval items[] = {{3, 9, 3}, {8, 8, 1}, {0, INT64_MAX, 0}};
    Intervals intervals = {items, COUNT_OF(items)};
    static const int64_t expected[] = {3, 3, 3, 3, 6, 6, 6, 8, 8, 9, INT64_MAX};
    for (int step = 0; step < COUNT_OF(expected); step++)
        assert_int_equal(intervals_first_from(&intervals, step), expected[step]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_text_gives_clean_lines),
        cmocka_unit_test(a_line_has_any_length),
        cmocka_unit_test(peeking_and_rewinding_keep_the_line_numbers),
        cmocka_unit_test(a_live_pipe_gives_each_line_as_it_comes),
        cmocka_unit_test(what_is_not_text_is_refused),
        cmocka_unit_test(the_nearest_name_is_suggested),
        cmocka_unit_test(intervals_give_their_next_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
