# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Compares a case's output (the second file) with its reference (the first), whose lines that begin
# with # are comments. Lines must be equal, except that numbers with twelve decimals may differ by
# 1e-8, or by what `tolerances` ("name=limit ...") gives for the line's first word. A name that ends
# in * stands for all that begin so.

function is_precise(word) {
    return word ~ /^-?[0-9]+\.[0-9]+$/ && length(word) - index(word, ".") == 12
}

function limit_of(name,    key) {
    for (key in limits)
        if (key == name || (key ~ /\*$/ && index(name, substr(key, 1, length(key) - 1)) == 1))
            return limits[key]
    return 1e-8
}

function agree(expected, actual,    a, b, count, limit, i) {
    if (expected "" == actual "")
        return 1
    count = split(expected, a)
    if (split(actual, b) != count || !is_precise(a[count - (a[count] == "null")]))
        return 0
    limit = limit_of(a[1])
    for (i = 1; i <= count; i++)
        if (a[i] "" != b[i] "" &&
            !(is_precise(a[i]) && is_precise(b[i]) && a[i] - b[i] <= limit && b[i] - a[i] <= limit))
            return 0
    return 1
}

BEGIN {
    for (i = split(tolerances, words, /[ =]/); i > 0; i -= 2)
        limits[words[i - 1]] = words[i] + 0
}

FILENAME == ARGV[1] {
    if (!/^#/)
        reference[++nb_expected] = $0
    next
}

++nb_actual > nb_expected || !agree(reference[nb_actual], $0) {
    printf "line %d\n- %s\n+ %s\n", nb_actual, reference[nb_actual], $0
    failed = 1
}

END {
    if (nb_actual < nb_expected || !nb_expected)
        printf "%d lines where %d are expected\n", nb_actual, nb_expected
    exit failed || nb_actual < nb_expected || !nb_expected
}
