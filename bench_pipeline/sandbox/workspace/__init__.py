"""An agent program's workspace: Linux namespaces with only what its entry grants."""
