package dev.weir.spark.stage

import org.apache.spark.sql.catalyst.InternalRow

/** A question about one row of a batch. Not a Function2, which would box. */
trait RowTest extends Serializable {
  def apply(batch: Batch, index: Int): Boolean
}

/**
 * Gives `row` once for each row of the batches that `load` takes, and has pointed it at. Delta
 * reads a merge's source up to three times, and a chain of Scala's iterators would show in each.
 */
private[stage] final class BatchRows(batches: Iterator[Batch], row: InternalRow)(load: RowTest)
    extends scala.collection.AbstractIterator[InternalRow] {
  private var batch: Batch = _
  private var index = 0
  private var isLoaded = false

  override def hasNext: Boolean = {
    while (!isLoaded && hasUnread) {
      isLoaded = load(batch, index)
      index += 1
    }
    isLoaded
  }

  override def next(): InternalRow = {
    if (!hasNext) throw new NoSuchElementException
    isLoaded = false
    row
  }

  private def hasUnread: Boolean = {
    while ((batch == null || index == batch.size) && batches.hasNext) {
      batch = batches.next()
      index = 0
    }
    batch != null && index < batch.size
  }
}
