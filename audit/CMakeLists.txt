add_library(dragnet_audit INTERFACE)
