set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The frond authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME frond)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PROGRAMS_DESCRIPTION
    "frond grows plants and fractals from L-system grammars, with OpenCL on a GPU\nor a CPU, and shows them or exports them as SVG, PNG or OBJ.")
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, where dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd")
if(FROND_GUI)
  string(APPEND CPACK_DEBIAN_PROGRAMS_PACKAGE_DEPENDS ", fonts-open-sans, fonts-dejavu-core")
endif()

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libfrond-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The engine as static libraries, with headers and the CMake package frond::frond.")
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
  libexpat1-dev libfmt-dev libgmp-dev libpng-dev libqd-dev ocl-icd-opencl-dev zlib1g-dev "pocl-opencl-icd | opencl-icd")

include(CPack)
