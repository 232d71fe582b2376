find_package(glm REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_package(ZLIB REQUIRED)

add_library(frond_render STATIC)
target_link_libraries(frond_render PUBLIC frond_kernels)
file(GLOB_RECURSE render_sources CONFIGURE_DEPENDS *.cl *.h)
frond_embed(frond_render render/raster/programs.hpp get_render_files ${render_sources})

frond_add_module(frond_render render/view USES kernels/geometry HEADERS glm::glm)
frond_add_module(frond_render render/lod
                 USES render/view kernels/instancing/hierarchy.hpp kernels/instancing/expansion.hpp
                      kernels/derive/selection/random.h
                 HEADERS tsl::robin_map)
frond_add_module(frond_render render/mesh USES render/view HEADERS glm::glm)
frond_add_module(frond_render render/raster USES render/lod)
frond_add_module(frond_render render/export USES render/mesh LINKS Threads::Threads ZLIB::ZLIB HEADERS glm::glm)
frond_add_module(frond_render render/export/obj USES render/export HEADERS glm::glm)
frond_add_module(frond_render render/export/png USES render/export LINKS PNG::PNG)
frond_add_module(frond_render render/export/plotter USES render/export HEADERS glm::glm)
frond_add_module(frond_render render/export/svg USES render/export/plotter HEADERS glm::glm tsl::robin_map)
