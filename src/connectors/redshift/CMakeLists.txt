weir_library(USES connectors/aws connectors/ddl)
