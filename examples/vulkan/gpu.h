/* A Vulkan 1.3 device with one queue and one command buffer. Each submission is waited for, so
 * whatever it used may be destroyed at once. A call to Vulkan that fails ends the program. */
#pragma once

#include <stdbool.h>
#include <vulkan/vulkan.h>

struct gpu {
    VkInstance instance;
    struct validation *validation;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
};

/* With `validation`, under the validation layers. */
void gpu_init(struct gpu *gpu, struct validation *validation);
void gpu_clear(struct gpu *gpu);

VkCommandBuffer gpu_begin(const struct gpu *gpu);
void gpu_submit(const struct gpu *gpu);

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
void check_result(VkResult result, const char *call);
#define CHECK(call) check_result(call, #call)

/* Makes `items` long enough to have one at `index`. What it adds is zeroed. */
void *grow(void *items, size_t *count, size_t index, size_t item_size);
