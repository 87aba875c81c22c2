package dev.weir.spark.table

import org.apache.spark.sql.catalyst.expressions.IsNotNull
import org.apache.spark.sql.catalyst.plans.logical.Filter
import org.apache.spark.sql.delta.OptimisticTransaction
import org.apache.spark.sql.delta.weir.DeltaInternals
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.weir.Shim

import dev.weir.spark.ErrorClass
import dev.weir.spark.kernel.Step
import dev.weir.spark.kernel.Step.Path
import dev.weir.spark.plan.Paths

/** Keeps a column's tokens all of one kind: the table's stamps must be the contract's. */
final class Stamping(binding: Binding) {
  private val table = binding.table
  private val stored = table.metadata.schema
  private val storedStamps = Stamps.of(stored)

  // Evolution only appends fields, so a path means the same before and after it.
  private val differing: Seq[Path] = (storedStamps.keySet ++ binding.stamps.keySet).toSeq
    .filter(path => storedStamps.get(path) != binding.stamps.get(path))
    .filter(Step.typeAt(stored, _).isDefined)

  /** Only a column that holds no value yet may take a stamp here. */
  def requireUnchanged(): Unit = {
    val changes = differing.collect {
      case path if !binding.stamps.contains(path) =>
        path -> "holds tokens, but the contract no longer protects it"
      case path if storedStamps.contains(path) =>
        path -> s"holds tokens of ${storedStamps(path)}, but the contract and key give ${binding.stamps(path)}"
      case path if holdsValues(path, table) => path -> "is to be protected, but holds clear values"
    }
    if (changes.nonEmpty) {
      val lines = changes.map { case (path, why) => s"\n  ${Stamps.nameOf(stored, path)} $why" }
      throw binding.refuse(
        ErrorClass.ProtectionChanged,
        "Its protections differ from the table's:" + lines.sorted.mkString +
          s"\nIf the contract and keys are right, rewrite the table with WEIR ADOPT ${table.sql} CONTRACT '${table.contractReference}'."
      )
    }
  }

  /** Fails unless the write that was planned is still right for the version that `txn` reads. */
  def requireCurrent(txn: OptimisticTransaction): Unit = {
    val now = new GovernedTable(txn.snapshot, table.catalogTable)
    val stampsNow = Stamps.of(now.metadata.schema)
    val isCurrent = txn.readVersion == table.snapshot.version ||
      GovernedTable.propertiesOf(now.metadata.configuration) == GovernedTable.propertiesOf(
        table.metadata.configuration) &&
      DataType.equalsIgnoreNullability(now.metadata.schema, stored) &&
      (stampsNow == binding.stamps || stampsNow == storedStamps && !differing.exists(
        holdsValues(_, now)))
    if (!isCurrent)
      throw binding.refuse(
        ErrorClass.ConcurrentChange,
        "It changed as this write began: try again.")
  }

  /** Makes `txn` commit the stamps with its rows. It must have evolved the schema already. */
  def stamp(txn: OptimisticTransaction): Unit = {
    val stamped = Stamps.applied(txn.metadata.schema, binding.stamps)
    if (stamped != txn.metadata.schema) {
      // A clear row that another writer adds meanwhile must conflict with the stamp.
      txn.readWholeTable()
      DeltaInternals.amendMetadata(txn, txn.metadata.copy(schemaString = stamped.json))
    }
  }

  private def holdsValues(path: Path, in: GovernedTable): Boolean = in.snapshot.numOfFiles > 0 && {
    val rows = in.rows
    val (expanded, value) = Paths.expand(rows, Paths.column(rows.output, path), path.tail)
    !Shim.frame(binding.spark, Filter(IsNotNull(value), expanded)).isEmpty
  }
}
