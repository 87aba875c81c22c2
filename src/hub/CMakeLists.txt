set(more)
foreach(folder IN ITEMS migrate net jobs)
  if(TARGET weir_${folder})
    list(APPEND more ${folder})
  endif()
endforeach()
weir_library(USES compare connectors data/module formats io keys policy store ${more})

# A use case that takes several files has a folder.
file(GLOB in_folders CONFIGURE_DEPENDS */*.cc)
target_sources(weir_hub PRIVATE ${in_folders})
