/* Preloaded into the Vulkan example, to drop its barriers. Validation layers that work object. */

void vkCmdPipelineBarrier(void);

void vkCmdPipelineBarrier(void)
{
}
