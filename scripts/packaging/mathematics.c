/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Gives both archives the same last digits on every system. Scores go through these functions,
 * which mingw-w64 and older releases of glibc round differently. musl has the algorithms of Debian
 * 12's glibc, which fuses their multiplications and additions where the CPU can, so each is
 * compiled both ways. The library also gets musl's fmaf() and sqrt(), since those of mingw-w64
 * round twice.
 */

#include <math.h>

#define HAS_FMA (__builtin_cpu_supports("fma") && __builtin_cpu_supports("avx2"))

/* log10(2) in two parts, of which the first has an exact product with any exponent. */
#define LOG10_2_HIGH 0x1.34413509f6p-2
#define LOG10_2_LOW  0x1.9fef311f12b36p-42
#define LOG10_E      0x1.bcb7b1526e50ep-2

double exp_plain(double x), exp_fused(double x);
double log_plain(double x), log_fused(double x);
double pow_plain(double x, double y), pow_fused(double x, double y);
float powf_plain(float x, float y), powf_fused(float x, float y);

double exp(double x)
{
    return HAS_FMA ? exp_fused(x) : exp_plain(x);
}

double log(double x)
{
    return HAS_FMA ? log_fused(x) : log_plain(x);
}

double pow(double x, double y)
{
    return HAS_FMA ? pow_fused(x, y) : pow_plain(x, y);
}

float powf(float x, float y)
{
    return HAS_FMA ? powf_fused(x, y) : powf_plain(x, y);
}

/* Here musl's algorithm is another. x is split into a power of two and a factor on its side of 1.
 */
double log10(double x)
{
    int exponent;
    double factor = frexp(x, &exponent);

    if (!isfinite(x))
        return log(x);
    if (exponent > 0) {
        factor *= 2;
        exponent--;
    }
    return exponent * LOG10_2_LOW + LOG10_E * log(factor) + exponent * LOG10_2_HIGH;
}
