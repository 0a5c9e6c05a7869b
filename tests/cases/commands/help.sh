# The help of the program, and of each command.
shows 0 linkproof --help
for command in check consumers accept link needs why tree explain; do
  echo
  shows 0 linkproof "$command" --help
done
