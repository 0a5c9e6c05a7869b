# In a CMake call, an option is named by its keyword.
put a.c 'int a;'
for options in 'RUNS_ON ubunut-22.04' 'ARCHITECTURES arm46' 'IGNORE underlinkd'; do
  project C "add_library(a SHARED a.c)
verify_arch_and_symbols(a $options)"
  attempt error build
  echo "verify_arch_and_symbols(a $options)"
  # CMake wraps the message.
  tr -s ' \n' ' ' <<<"$output" | grep -oE "${options% *}: [^?]*[?]"
done
