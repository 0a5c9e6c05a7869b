# A plugin is checked without the program that gives it a function.
lib plugins/libplugin.so 'int api(void); int run(void) { return api(); }'
exe app 'int api(void) { return 0; } int main(void) {}' -rdynamic
finds 0 linkproof check plugins
passes linkproof check plugins --host app
