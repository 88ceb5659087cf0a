/* Names that a listing or a watch can judge without knowing the stores. */
#pragma once

#include "codecs/base/text.h"

/* Hidden files, and what editors and archivers leave behind. */
bool name_is_litter(struct text name);
/* Server or Common. */
bool name_is_content_root(struct text name);
/* A .vars or .batch file, which counts even at the top of a pack. */
bool name_is_patch_setting(struct text name);
/* Not so CON, nul.json, a:b or x., which would be a device, a hidden stream or another name there.
 */
bool name_suits_windows(struct text name);
