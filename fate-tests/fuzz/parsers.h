/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef VMAFX_FUZZ_PARSERS_H
#define VMAFX_FUZZ_PARSERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Gives a file that reads those bytes. */
FILE *open_bytes(const void *bytes, size_t size);

/*
 * Aborts unless the input is accepted and usable, or refused with a message, and returns which. Its
 * first byte chooses the parser; seeds/ has a good input for each.
 */
bool fuzz_parser(const char *input, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif /* VMAFX_FUZZ_PARSERS_H */
