/* Khronos's validation layers, with synchronization validation. Their warnings and errors are
 * printed on the standard error, and counted. */
#pragma once

#include "gpu.h"

struct validation {
    VkValidationFeaturesEXT features;
    VkDebugUtilsMessengerCreateInfoEXT listening;
    VkDebugUtilsMessengerEXT messenger;
    _Atomic unsigned message_count;
};

void validation_request(struct validation *validation, VkInstanceCreateInfo *instance);
void validation_start(struct validation *validation, VkInstance instance);
void validation_stop(struct validation *validation, VkInstance instance);
