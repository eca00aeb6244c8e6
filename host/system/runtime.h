/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Memory, threads and libraries, and what the C library of some system lacks. */

#ifndef VMAFX_HOST_SYSTEM_RUNTIME_H
#define VMAFX_HOST_SYSTEM_RUNTIME_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#ifdef _WIN32
#define VX_CUDA_LIBRARY "nvcuda.dll"

#define stpcpy     vx_stpcpy
#define strcasestr vx_strcasestr
#define strndup    vx_strndup
#define strsep     vx_strsep
char *stpcpy(char *to, const char *from);
char *strcasestr(const char *text, const char *word);
char *strndup(const char *text, size_t most);
char *strsep(char **rest, const char *stops);
#else
#define VX_CUDA_LIBRARY "libcuda.so.1"
#endif

/* The memory is aligned to VX_ALIGNMENT, and only vx_free_aligned() may free it. */
void *vx_alloc_aligned(size_t size);
void vx_free_aligned(void *block);

/* Counts the cores that this process may keep busy. */
int vx_count_cores(void);

/* The thread takes no signals, which are the program's business. Returns 0 or an errno. */
int vx_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

/* The library's code stays mapped after it is closed, since it may have threads of its own. */
void *vx_library_open(const char *name);

/* Says why this thread's last vx_library_open() has failed. */
const char *vx_library_fault(void);

/* Sets the function pointer at `function`, to NULL if the library lacks that name. */
bool vx_library_find(void *library, const char *name, void *function);

void vx_library_close(void *library);

/* As strtod() in the C locale, whatever the program's is. Returns false for lack of memory. */
bool vx_strtod(const char *text, const char **end, double *value);

void vx_host_name(char *name, size_t size);

#endif /* VMAFX_HOST_SYSTEM_RUNTIME_H */
