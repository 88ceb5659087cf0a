/* A temporary folder, which is the working folder while a test runs. */
#pragma once

#include "packs/disk/files.h"
#include "tests/support/check.h"
#include "tests/support/system.h"

/* A setup and a teardown. */
int scratch_enter(void **state);
int scratch_leave(void **state);

#define scratch_test(name) cmocka_unit_test_setup_teardown(name, scratch_enter, scratch_leave)

/* Sets the clock an hour ahead for the rest of the test. A scan trusts the stamps only of files
 * that did not change just now. */
void age_all_files(void);

/* With the folders that lead to it. */
void put_file(const char *path, const char *text);
void put_folder(const char *path);
void put_outer_folder(const char *path);
/* Pairs of a name and a text, ended by NULL. A text that starts with "->" makes a link. */
void put_archive(const char *path, const char *const entries[]);
/* With all below it. */
void remove_path(const char *path);

void assert_file(const char *path, const char *expected);

/* By commas, for the caller to free. Clears the list. */
char *join_strings(string_list *strings);
/* Frees the string. NULL stands as "none". */
void assert_taken(char *string, const char *expected);
/* Clears the error. */
void assert_error(struct error *error, const char *part);
