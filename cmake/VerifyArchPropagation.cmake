# verify_arch_propagation([<target>...] [HOST_TOOLS <target>...] [IGNORE <rule>[:<glob>]...] [STRICT] [WARN_ONLY])
#
# Checks that the architecture, deployment target and SDK reach every target, prebuilt library and
# external project: at the end of configuring, at each link, and after each external project is built.
# With targets, it covers those and what they depend on.
function(verify_arch_propagation)
  _linkproof_note_call(verify_arch_propagation "${ARGN}" "STRICT;WARN_ONLY" "HOST_TOOLS;IGNORE")
endfunction()
