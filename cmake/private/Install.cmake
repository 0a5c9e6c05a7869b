# What a check of the installed files needs from the build. AfterInstall.cmake runs it, and
# verifier/consumers/install_record.h describes the format.

# Appends "key<TAB>value" to `text`.
function(_linkproof_note_for_install key value)
  string(REPLACE "\n" " " value "${value}")
  set(text "${text}${key}\t${value}\n" PARENT_SCOPE)
endfunction()

# How a user with this toolchain would configure a project. The flags are those of the cache: what the project adds
# to them, its users will not have, unless it changes the ABI for all.
function(_linkproof_note_user_toolchain)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(C|CXX)$")
  set(_linkproof_languages "${languages}")
  _linkproof_toolchain_file(CMAKE_TOOLCHAIN_FILE)
  set(names _linkproof_languages CMAKE_TOOLCHAIN_FILE CMAKE_MAKE_PROGRAM CMAKE_GENERATOR_PLATFORM
            CMAKE_GENERATOR_TOOLSET CMAKE_GENERATOR_INSTANCE CMAKE_OSX_ARCHITECTURES CMAKE_OSX_DEPLOYMENT_TARGET
            CMAKE_OSX_SYSROOT CMAKE_SYSROOT CMAKE_FIND_ROOT_PATH CMAKE_PREFIX_PATH CMAKE_USER_MAKE_RULES_OVERRIDE
            CMAKE_TRY_COMPILE_TARGET_TYPE CMAKE_POLICY_VERSION_MINIMUM CMAKE_MSVC_RUNTIME_LIBRARY CMAKE_LINKER_TYPE
            CMAKE_LINKER CMAKE_RC_COMPILER ${CMAKE_TRY_COMPILE_PLATFORM_VARIABLES})
  if(CMAKE_CROSSCOMPILING)
    list(APPEND names CMAKE_SYSTEM_NAME CMAKE_SYSTEM_PROCESSOR CMAKE_SYSTEM_VERSION)
  endif()
  foreach(language IN LISTS languages)
    set(flags "$CACHE{CMAKE_${language}_FLAGS}")
    string(REGEX MATCHALL " (-stdlib=|-fsanitize=|-m32|--coverage)[^ ]*" for_all " ${CMAKE_${language}_FLAGS}")
    string(JOIN "" CMAKE_${language}_FLAGS "${flags}" ${for_all})
    list(APPEND names CMAKE_${language}_FLAGS CMAKE_${language}_COMPILER_TARGET CMAKE_${language}_STANDARD_LIBRARIES)
    foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
      string(TOUPPER "CMAKE_${language}_FLAGS_${config}" name)
      list(APPEND names ${name})
    endforeach()
    if(NOT CMAKE_GENERATOR MATCHES "Xcode|Visual Studio")
      separate_arguments(words NATIVE_COMMAND "${CMAKE_${language}_COMPILER_ARG1}")
      list(APPEND CMAKE_${language}_COMPILER ${words})
      list(APPEND names CMAKE_${language}_COMPILER)
      # The project has been built with it, and asking again would take most of the time of the check.
      if(CMAKE_${language}_ABI_COMPILED)
        list(APPEND names CMAKE_${language}_COMPILER_WORKS)
      endif()
    endif()
  endforeach()
  set(CMAKE_EXE_LINKER_FLAGS "$CACHE{CMAKE_EXE_LINKER_FLAGS}")
  list(APPEND names CMAKE_EXE_LINKER_FLAGS)

  # Where the project found its dependencies, its users here find them too.
  get_property(packages GLOBAL PROPERTY PACKAGES_FOUND)
  foreach(package IN LISTS packages)
    string(TOUPPER "${package}" upper)
    list(APPEND names "${package}_ROOT" "${upper}_ROOT" "${upper}_ROOT_DIR" "${upper}_LIBRARY" "${upper}_INCLUDE_DIR"
         "${package}_DIR")
  endforeach()

  _linkproof_note_for_install(argument "-G${CMAKE_GENERATOR}")
  list(REMOVE_DUPLICATES names)
  foreach(name IN LISTS names)
    # Flags that were emptied must stay so.
    if(NOT "${${name}}" MATCHES "^$|-NOTFOUND$" OR (DEFINED ${name} AND name MATCHES "_FLAGS|_STANDARD_LIBRARIES"))
      _linkproof_note_for_install(argument "-D${name}=${${name}}")
    endif()
  endforeach()
  set(text "${text}" PARENT_SCOPE)
endfunction()

# `calls` are those of the request file.
function(_linkproof_prepare_install verify_all calls)
  if(verify_all)
    _linkproof_check_after_install()
  elseif(NOT calls MATCHES "\nINSTALL_TREE\t")
    return()
  endif()
  set(text "")
  _linkproof_note_for_install(cmake "${CMAKE_COMMAND}")
  _linkproof_note_for_install(pkg-config "${PKG_CONFIG_EXECUTABLE}")
  _linkproof_note_for_install(configured-prefix "${CMAKE_INSTALL_PREFIX}")
  _linkproof_note_for_install(prefix-path "${CMAKE_PREFIX_PATH}")
  _linkproof_note_user_toolchain()
  file(WRITE "${CMAKE_BINARY_DIR}/CMakeFiles/LinkProof/install.facts" "${text}")
endfunction()

# Makes `cmake --install` end with a check. An old project's install code cannot have generator expressions.
function(_linkproof_check_after_install)
  _linkproof_executable(verifier)
  get_property(is_multi GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configs "${CMAKE_BUILD_TYPE}")
  if(is_multi)
    set(configs "${CMAKE_CONFIGURATION_TYPES}")
  endif()
  install(CODE "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/AfterInstall.cmake]==])
_linkproof_check_at_end([==[${verifier}]==] [==[${CMAKE_BINARY_DIR}/CMakeFiles/LinkProof]==] [==[${configs}]==])"
          ALL_COMPONENTS)
endfunction()
