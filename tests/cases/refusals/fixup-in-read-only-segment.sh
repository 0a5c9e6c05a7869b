# Assembly code has an address in its code section.
. "$SOURCE_DIR/tests/cases/refusals/inputs.bash"
code='_own: ret
.section __DATA,__const
.p2align 3
.quad _own'
X=assembler dylib libgeo.dylib "$code"
passes linkproof check libgeo.dylib

X=assembler dylib libgeo.dylib "${code/__DATA,__const/__TEXT,__text}"
finds 1 linkproof check libgeo.dylib
