# What `link` says when it cannot check a link. The findings of failed links are in ../causes.
shows 2 linkproof link
shows 2 linkproof link -- no-such-linker main.o
put loop.rsp @loop.rsp
shows 2 linkproof link -- gcc @loop.rsp
put bad.toml 'strict = maybe'
shows 2 linkproof link --settings bad.toml -- true
