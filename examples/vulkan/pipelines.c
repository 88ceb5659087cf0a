#include "pipelines.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static const uint32_t VERTEX_CODE[] = {
#include "model.vert.inc"
};
static const uint32_t FRAGMENT_CODE[] = {
#include "model.frag.inc"
};

static const VkVertexInputBindingDescription STREAMS[] = {
    { .binding = STREAM_VERTICES },
    { .binding = STREAM_UVS },
    { .binding = STREAM_COLORS },
};
static const VkVertexInputAttributeDescription ATTRIBUTES[] = {
    { 0, STREAM_VERTICES, VK_FORMAT_R32G32B32_SFLOAT, offsetof(struct assetd_vertex, position) },
    { 1, STREAM_VERTICES, VK_FORMAT_R32G32B32_SFLOAT, offsetof(struct assetd_vertex, normal) },
    { 2, STREAM_UVS, VK_FORMAT_R32G32_SFLOAT, 0 },
    { 3, STREAM_COLORS, VK_FORMAT_R32G32B32A32_SFLOAT, 0 },
};
static const VkPipelineVertexInputStateCreateInfo INPUT = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    .vertexBindingDescriptionCount = COUNT_OF(STREAMS),
    .pVertexBindingDescriptions = STREAMS,
    .vertexAttributeDescriptionCount = COUNT_OF(ATTRIBUTES),
    .pVertexAttributeDescriptions = ATTRIBUTES,
};

static const VkPrimitiveTopology TOPOLOGIES[] = {
    [ASSETD_POINTS] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
    [ASSETD_LINES] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
    [ASSETD_LINE_STRIP] = VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,
    [ASSETD_TRIANGLES] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
};
static const VkPipelineViewportStateCreateInfo VIEWPORT = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .scissorCount = 1,
};
static const VkPipelineRasterizationStateCreateInfo RASTERIZATION = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
    .lineWidth = 1,
};
static const VkPipelineMultisampleStateCreateInfo SAMPLES = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
};

static const VkDynamicState LEFT_TO_CALLER[] = {
    VK_DYNAMIC_STATE_VIEWPORT,
    VK_DYNAMIC_STATE_SCISSOR,
    VK_DYNAMIC_STATE_CULL_MODE,
    VK_DYNAMIC_STATE_FRONT_FACE,
    VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE,
};
static const VkPipelineDynamicStateCreateInfo DYNAMIC = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = COUNT_OF(LEFT_TO_CALLER),
    .pDynamicStates = LEFT_TO_CALLER,
};

static VkShaderModule new_shader(const struct gpu *gpu, const uint32_t *code, size_t size)
{
    VkShaderModuleCreateInfo info = { .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = size,
                                      .pCode = code };
    VkShaderModule shader;
    CHECK(vkCreateShaderModule(gpu->device, &info, NULL, &shader));
    return shader;
}

void pipelines_init(struct pipelines *pipelines, const struct gpu *gpu, VkRenderPass pass,
                    const VkDescriptorSetLayout sets[2])
{
    *pipelines = (struct pipelines){
        .gpu = gpu,
        .pass = pass,
        .vertex = new_shader(gpu, VERTEX_CODE, sizeof VERTEX_CODE),
        .fragment = new_shader(gpu, FRAGMENT_CODE, sizeof FRAGMENT_CODE),
    };
    VkPushConstantRange constants = { .stageFlags = VK_SHADER_STAGE_ALL_GRAPHICS,
                                      .size = sizeof(struct constants) };
    VkPipelineLayoutCreateInfo layout = { .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 2,
                                          .pSetLayouts = sets,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &constants };
    CHECK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &pipelines->layout));
}

void pipelines_clear(struct pipelines *pipelines)
{
    VkDevice device = pipelines->gpu->device;
    for (size_t element = 0; element < PAGE_LENGTH; element++)
        for (size_t topology = 0; topology < COUNT_OF(TOPOLOGIES); topology++)
            for (size_t blends = 0; blends < 2; blends++)
                vkDestroyPipeline(device, pipelines->made[element][topology][blends], NULL);
    vkDestroyPipelineLayout(device, pipelines->layout, NULL);
    vkDestroyShaderModule(device, pipelines->vertex, NULL);
    vkDestroyShaderModule(device, pipelines->fragment, NULL);
}

static VkPipeline make(const struct pipelines *pipelines, uint32_t element,
                       enum assetd_topology topology, bool blends)
{
    VkSpecializationInfo specialization = {
        .mapEntryCount = 1,
        .pMapEntries = &(VkSpecializationMapEntry){ .size = sizeof element },
        .dataSize = sizeof element,
        .pData = &element,
    };
    VkPipelineShaderStageCreateInfo stages[] = {
        { .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = VK_SHADER_STAGE_VERTEX_BIT,
          .module = pipelines->vertex,
          .pName = "main" },
        { .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
          .module = pipelines->fragment,
          .pName = "main",
          .pSpecializationInfo = &specialization },
    };
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = TOPOLOGIES[topology],
    };
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = true,
        .depthWriteEnable = !blends,
        .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
    };
    /* Alpha is not written, so the picture stays opaque. */
    VkPipelineColorBlendAttachmentState over = {
        .blendEnable = blends,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT,
    };
    VkPipelineColorBlendStateCreateInfo blending = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &over,
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = COUNT_OF(stages),
        .pStages = stages,
        .pVertexInputState = &INPUT,
        .pInputAssemblyState = &assembly,
        .pViewportState = &VIEWPORT,
        .pRasterizationState = &RASTERIZATION,
        .pMultisampleState = &SAMPLES,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blending,
        .pDynamicState = &DYNAMIC,
        .layout = pipelines->layout,
        .renderPass = pipelines->pass,
    };
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(pipelines->gpu->device, VK_NULL_HANDLE, 1, &info, NULL,
                                    &pipeline));
    return pipeline;
}

VkPipeline pipelines_get(struct pipelines *pipelines, uint32_t element,
                         enum assetd_topology topology, bool blends)
{
    VkPipeline *pipeline = &pipelines->made[element][topology][blends];
    if (!*pipeline)
        *pipeline = make(pipelines, element, topology, blends);
    return *pipeline;
}
