#include "base/number_format.h"

#include <string.h>

static const char *skip_digits(const char *at) {
    return at + min_int((int64_t)strspn(at, "0123456789"), 3);
}

Status number_format_check(const char *format, const char *letters, Origin origin) {
    int conversions = 0;
    bool valid = true;
    for (const char *at = format; valid && (at = strchr(at, '%')); at++) {
        if (*++at == '%') continue;
        at = skip_digits(at + strspn(at, "-+ 0#"));
        if (*at == '.') at = skip_digits(at + 1);
        valid = *at && strchr(letters, *at);
        conversions++;
    }
    if (valid && conversions == 1) return MOTE_OK;
    return BAD_INPUT(origin, "the format '%s' must hold exactly one conversion, such as %%10%c", format,
                     letters[0]);
}
