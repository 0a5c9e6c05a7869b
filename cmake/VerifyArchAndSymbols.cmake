# verify_arch_and_symbols(<target>... [<options>])
#
# Checks each target's link inputs, and then its output as its loader would. A finding fails the build.
# It may be called from any directory, before or after the target and its dependencies are declared.
# docs/cmake.md lists the options.
function(verify_arch_and_symbols)
  _linkproof_note_check(verify_arch_and_symbols "${ARGN}" "" "")
  get_property(has_targets GLOBAL PROPERTY _linkproof_${call}_TARGETS SET)
  if(NOT has_targets)
    message(FATAL_ERROR "verify_arch_and_symbols: no target was given")
  endif()
endfunction()
