/* A configuration is untrusted if it was found rather than named with -c, and its folder is a pack:
 * it may have come with a downloaded mod. It may then read packs and schemas anywhere, and reach
 * nothing else outside that folder.
 *
 * A setting is refused only where it would be used, so `check` takes a file that `serve` refuses.
 * What the command line says is the user's own, and passes. Each check passes a trusted file, and
 * looks at the disk anew, since a link may have been repointed. */
#pragma once

#include "codecs/yaml/file.h"
#include "config/config.h"

/* The two ways for its folder to be a pack. Both are known before any setting is applied. */
bool trust_folder_is_a_mod(const struct config *config);
bool trust_folder_is_listed(const struct config *config, struct yaml_file *file,
                            const struct config_request *request);

/* Whether the path stays below the folder through all of its links, once its missing folders have
 * been made. */
bool path_stays_inside(const char *folder, const char *path);
bool trust_allows_path(const struct config *config, const char *path);

/* `setting` may be NULL. `deed` goes before the path, as in "would write to". */
bool trust_check_path(const struct config *config, const char *setting, const char *deed,
                      const char *path, struct error *error);
bool trust_check_state(const struct config *config, struct error *error);
bool trust_check_writable_packs(const struct config *config, struct error *error);
bool trust_check_token_file(const struct config *config, struct error *error);
bool trust_check_passwords(const struct config *config, struct error *error);
/* All that a daemon does. */
bool trust_check_serving(const struct config *config, struct error *error);
/* For a client. A port of this host passes only while a daemon runs on the folder's own state. */
bool trust_check_connection(const struct config *config, const struct endpoint *endpoint,
                            bool state_is_in_use, struct error *error);

/* Puts the network shares that a trusted file names within reach, as path_allow_share does. */
void trust_allow_shares(const struct config *config, const struct yaml_file *file);
