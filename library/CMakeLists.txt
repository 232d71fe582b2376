find_package(EXPAT REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(frond_library STATIC)
target_link_libraries(frond_library PUBLIC frond_render)
file(GLOB bundled_grammars CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/grammars/*.lsys)
frond_embed(frond_library library/model/model.hpp get_bundled_files ${bundled_grammars})

frond_add_module(frond_library library/io USES include/frond)
frond_add_module(frond_library library/model USES library/io language/reader language/printer render/export/png
                 LINKS EXPAT::EXPAT HEADERS nlohmann_json::nlohmann_json)
frond_add_module(frond_library library/scene USES library/model kernels/scene)
frond_add_module(frond_library library/export
                 USES library/io library/scene render/raster render/export/obj render/export/svg)
