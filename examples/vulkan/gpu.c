#include "gpu.h"

#include "validation.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_LISTED = 16
};

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void check_result(VkResult result, const char *call)
{
    if (result < VK_SUCCESS)
        die("%.*s failed with VkResult %d", (int)strcspn(call, "("), call, result);
}

void *grow(void *items, size_t *count, size_t index, size_t item_size)
{
    if (index < *count)
        return items;
    char *longer = reallocarray(items, index + 1, item_size);
    if (!longer)
        die("out of memory");
    memset(longer + *count * item_size, 0, (index + 1 - *count) * item_size);
    *count = index + 1;
    return longer;
}

static void create_instance(struct gpu *gpu)
{
    VkApplicationInfo application = { .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3 };
    VkInstanceCreateInfo info = { .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application };
    if (gpu->validation)
        validation_request(gpu->validation, &info);
    VkResult result = vkCreateInstance(&info, NULL, &gpu->instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        die("there are no validation layers; Debian has them in vulkan-validationlayers");
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        die("there is no Vulkan driver; Debian's mesa-vulkan-drivers has one that needs no GPU");
    check_result(result, "vkCreateInstance");
    if (gpu->validation)
        validation_start(gpu->validation, gpu->instance);
}

/* Takes the first device that will do, and returns its family of queues that can draw. */
static uint32_t choose_device(struct gpu *gpu)
{
    VkPhysicalDevice devices[MOST_LISTED];
    uint32_t device_count = MOST_LISTED;
    CHECK(vkEnumeratePhysicalDevices(gpu->instance, &device_count, devices));
    for (uint32_t i = 0; i < device_count; i++) {
        VkPhysicalDeviceProperties properties;
        VkQueueFamilyProperties families[MOST_LISTED];
        uint32_t family_count = MOST_LISTED;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        vkGetPhysicalDeviceQueueFamilyProperties(devices[i], &family_count, families);
        for (uint32_t family = 0; family < family_count; family++) {
            if (properties.apiVersion >= VK_API_VERSION_1_3 &&
                (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) {
                printf("device: %s\n", properties.deviceName);
                gpu->physical = devices[i];
                return family;
            }
        }
    }
    die("no device can draw with Vulkan 1.3");
}

void gpu_init(struct gpu *gpu, struct validation *validation)
{
    *gpu = (struct gpu){ .validation = validation };
    create_instance(gpu);
    uint32_t family = choose_device(gpu);
    VkDeviceQueueCreateInfo queue = { .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &(float){ 1 } };
    VkDeviceCreateInfo device = { .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue };
    CHECK(vkCreateDevice(gpu->physical, &device, NULL, &gpu->device));
    vkGetDeviceQueue(gpu->device, family, 0, &gpu->queue);

    VkCommandPoolCreateInfo pool = { .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                     .queueFamilyIndex = family };
    CHECK(vkCreateCommandPool(gpu->device, &pool, NULL, &gpu->pool));
    VkCommandBufferAllocateInfo commands = { .sType =
                                                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = gpu->pool,
                                             .commandBufferCount = 1 };
    CHECK(vkAllocateCommandBuffers(gpu->device, &commands, &gpu->commands));
}

void gpu_clear(struct gpu *gpu)
{
    vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
    vkDestroyDevice(gpu->device, NULL);
    if (gpu->validation)
        validation_stop(gpu->validation, gpu->instance);
    vkDestroyInstance(gpu->instance, NULL);
}

VkCommandBuffer gpu_begin(const struct gpu *gpu)
{
    VkCommandBufferBeginInfo info = { .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT };
    CHECK(vkBeginCommandBuffer(gpu->commands, &info));
    return gpu->commands;
}

void gpu_submit(const struct gpu *gpu)
{
    /* What was copied is next read by the host, or by a later submission. */
    VkMemoryBarrier copied = { .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT | VK_ACCESS_INDEX_READ_BIT |
                                                VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT };
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, 0, 1,
                         &copied, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(gpu->commands));
    VkSubmitInfo info = { .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &gpu->commands };
    CHECK(vkQueueSubmit(gpu->queue, 1, &info, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(gpu->queue));
}
