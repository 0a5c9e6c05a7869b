# verify_arch_propagation([<target>...] [HOST_TOOLS <target>...] [IGNORE <rule>[:<glob>]...] [STRICT] [WARN_ONLY])
#
# Checks that the architecture, deployment target and SDK reach every target, prebuilt library and
# external project: at the end of configuring, at each link, and after each external project is built.
# With targets, it covers those and what they depend on.
function(verify_arch_propagation)
  cmake_parse_arguments(PARSE_ARGV 0 arg "STRICT;WARN_ONLY" "" "HOST_TOOLS;IGNORE")
  if(arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "verify_arch_propagation: ${arg_KEYWORDS_MISSING_VALUES} needs a value")
  endif()
  set_property(GLOBAL PROPERTY _linkproof_propagation TRUE)
  if(NOT arg_UNPARSED_ARGUMENTS)
    set_property(GLOBAL PROPERTY _linkproof_propagation_covers_all TRUE)
  endif()
  set_property(GLOBAL APPEND PROPERTY _linkproof_propagation_targets ${arg_UNPARSED_ARGUMENTS})
  set_property(GLOBAL APPEND PROPERTY _linkproof_host_tools ${arg_HOST_TOOLS})
  _linkproof_verdict_arguments(arguments)
  set_property(GLOBAL APPEND PROPERTY _linkproof_propagation_arguments ${arguments})
  _linkproof_finish_later()
endfunction()
