package dev.weir.spark.write

import org.apache.spark.sql.delta.{OptimisticTransaction, TransactionExecutionObserver}

import dev.weir.spark.table.GovernedTable

/** Joins the transaction that one of Delta's own commands opens, through Delta's observer. */
private final class TransactionWatch(
    table: GovernedTable,
    onStart: OptimisticTransaction => Unit,
    beforeCommit: OptimisticTransaction => Unit)
    extends TransactionExecutionObserver {
  private var watched: Option[OptimisticTransaction] = None
  private var committing = false

  // Only the first: auto-compaction opens another.
  override def startingTransaction(start: => OptimisticTransaction): OptimisticTransaction = {
    val txn = start
    if (watched.isEmpty && txn.deltaLog.dataPath == table.log.dataPath) {
      watched = Some(txn)
      onStart(txn)
    }
    txn
  }

  override def preparingCommit[T](prepare: => T): T = {
    if (!committing) watched.foreach(beforeCommit)
    committing = watched.isDefined
    prepare
  }

  override def createChild(): TransactionExecutionObserver = this
  override def beginDoCommit(): Unit = ()
  override def beginBackfill(): Unit = ()
  override def beginPostCommit(): Unit = ()
  override def transactionCommitted(): Unit = ()
  override def transactionAborted(): Unit = ()
}

private[spark] object TransactionWatch {
  def apply[T](
      table: GovernedTable,
      onStart: OptimisticTransaction => Unit,
      beforeCommit: OptimisticTransaction => Unit = _ => ())(command: => T): T =
    TransactionExecutionObserver.withObserver(new TransactionWatch(table, onStart, beforeCommit))(
      command)
}
