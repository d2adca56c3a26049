// printf formats that users give.
#pragma once

#include "base/status.h"

// Passes text with exactly one conversion, whose letter is one of `letters`: flags, a width and a precision
// of up to three digits each, and no size. Nothing else may reach printf.
Status number_format_check(const char *format, const char *letters, Origin origin);

#define REAL_CONVERSIONS "feEgGF"
