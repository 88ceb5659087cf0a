# Built only where all that it needs is installed. scripts/build-vulkan sees to that.
viewer_needs = [dependency('vulkan', version: '>=1.3', required: false), dependency('cglm', required: false),
  dependency('libpng', required: false)]
glslang = find_program('glslangValidator', required: false)
foreach need : viewer_needs + [glslang]
  if not need.found()
    subdir_done()
  endif
endforeach

shaders = []
foreach name : ['model.vert', 'model.frag']
  shaders += custom_target(input: name, output: name + '.inc', depend_files: 'constants.glsl',
    command: [glslang, '--quiet', '-V', '-x', '@INPUT@', '-o', '@OUTPUT@'])
endforeach

executable('viewer',
  'allocations.c', 'camera.c', 'descriptors.c', 'gpu.c', 'main.c', 'meshes.c', 'mipmaps.c', 'picture.c',
  'pipelines.c', 'renderer.c', 'samplers.c', 'target.c', 'textures.c', 'validation.c', shaders,
  include_directories: '../../clients/c',
  link_with: libassetd,
  dependencies: [viewer_needs, client_jansson, cc.find_library('m')])
