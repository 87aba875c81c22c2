package dev.weir.spark.table

import org.apache.spark.sql.delta.DeltaOperations

/** A commit of Weir's own, as a table's history shows it. */
final class WeirOperation(name: String, details: Map[String, String])
    extends DeltaOperations.OperationWithPredicates(name, Nil) {
  override val parameters: Map[String, Any] = details
  override def changesData: Boolean = true
  def checkAddFileWithDeletionVectorStatsAreNotTightBounds: Boolean = true
  def isInPlaceFileMetadataUpdate: Option[Boolean] = Some(false)
  def canChangePartitionColumns: Boolean = false
}
