package org.apache.spark.sql.delta.weir

import org.apache.spark.sql.delta.{
  NoOpTransactionExecutionObserver,
  OptimisticTransaction,
  TransactionExecutionObserver
}
import org.apache.spark.sql.delta.actions.Metadata

/** The parts of Delta that are private to its packages. */
object DeltaInternals {

  /** Runs `body` as if this thread had no transaction open, so that it can write another table. */
  def outsideTransaction[T](body: => T): T = {
    val active = OptimisticTransaction.getActive()
    OptimisticTransaction.clearActive()
    try TransactionExecutionObserver.withObserver(NoOpTransactionExecutionObserver)(body)
    finally active.foreach(OptimisticTransaction.setActive)
  }

  /**
   * Changes the metadata even if schema evolution already has. Delta allows itself that, for
   * identity columns, through a protected method.
   */
  def amendMetadata(txn: OptimisticTransaction, metadata: Metadata): Unit =
    classOf[OptimisticTransaction]
      .getMethod("updateMetadataInternal", classOf[Metadata], java.lang.Boolean.TYPE)
      .invoke(txn, metadata, java.lang.Boolean.FALSE)
}
