package dev.weir.spark.stage

import org.apache.hadoop.fs.Path
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{AnalysisException, DataFrame}
import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan
import org.apache.spark.sql.catalyst.util.quoteIdentifier
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions.{col, count, lit, xxhash64}
import org.apache.spark.sql.types.StringType

import dev.weir.spark.kernel.{Rule, Step}
import dev.weir.spark.plan.{Origin, Paths, PlanLineage, Write}
import dev.weir.spark.table.Stamps

/** Foreign keys and uniqueness: rules that look at other rows, but blame the rows at fault. */
private[stage] final class KeyRules(stager: Stager, target: => LogicalPlan) {
  private val binding = stager.scope.binding
  private val contract = binding.contract
  private val spark = binding.spark

  /** Uniqueness comes last, so that a bad row does not take a good one of the same key with it. */
  def judge(staged: Staged): Staged = {
    val orphaned = amended(staged)(rows =>
      contract.rulesOf { case key: Rule.ForeignKey => key }.map { case (key, rule) =>
        blame(orphans(rows, key, rule), rule)
      })
    amended(orphaned)(rows =>
      contract.rulesOf { case Rule.Unique(paths) => paths }.collect {
        case (paths, rule) if mayRepeat(rows, paths, staged.tally.rows) =>
          blame(repeated(rows, paths), rule)
      })
  }

  /** Tokens are equal where their values are, except masks. */
  def comparable(paths: Seq[Step.Path])(write: Write): Seq[Expression] = {
    val masked = contract.inputs.exists(input =>
      input.protection.exists(_.method == "mask") && paths.exists(input.path.startsWith(_)))
    if (masked) write.clear else write.stored
  }

  private def amended(staged: Staged)(find: WrittenRows => Seq[RDD[(Long, Finding)]]): Staged =
    find(new WrittenRows(stager, staged, target))
      .reduceOption(_.union(_))
      .fold(staged)(staged.amended)

  private def blame(rows: DataFrame, rule: Int): RDD[(Long, Finding)] =
    rows
      .select("id")
      .queryExecution
      .toRdd
      .map(row => row.getLong(0) -> Finding(Write.Nothing, Array(rule)))

  private def keyNames(count: Int): Seq[String] = (0 until count).map(i => s"key$i")

  private def repeated(rows: WrittenRows, paths: Seq[Step.Path]): DataFrame =
    rows
      .keys(paths, comparable(paths))
      .where(!col("held"))
      .withColumn(
        "sharing",
        count(lit(1)).over(Window.partitionBy(keyNames(paths.size).map(col): _*)))
      .where(col("sharing") > 1)

  /** Most writes have no repeated key, which their hashes show without a join. */
  private def mayRepeat(rows: WrittenRows, paths: Seq[Step.Path], size: Long): Boolean =
    rows.candidateKeys(paths, comparable(paths)).forall { keys =>
      val columns = keyNames(paths.size).map(col)
      val isFlat = paths.flatten.forall(_.isInstanceOf[Step.Field])
      val hashesLikeItCompares = keys.schema.forall(_.dataType match {
        case text: StringType => text == StringType
        case other => Step.from(other).isEmpty
      })
      if (isFlat && hashesLikeItCompares) {
        Hashes.repeat(
          keys.where(!col("held")).select(xxhash64(columns: _*)).queryExecution.toRdd,
          size)
      } else {
        !keys.where(!col("held")).groupBy(columns: _*).count().where(col("count") > 1).isEmpty
      }
    }

  private def orphans(rows: WrittenRows, key: Rule.ForeignKey, rule: Int): DataFrame = {
    def invalid(why: String) = binding.cannotRun(rule, why)
    val names = keyNames(key.paths.size)
    val isSelf = key.table.equalsIgnoreCase(contract.objectName) || key.table.equalsIgnoreCase(
      binding.table.name)
    def parentRows = if (isSelf) load(binding.table.log.dataPath) else parentTable(key.table)
    val parent =
      try parentRows.select(key.to.map(c => col(quoteIdentifier(c))): _*)
      catch { case error: AnalysisException => throw invalid(error.getSimpleMessage) }

    // Each column is compared in the form in which the parent stores it.
    val plan = parent.queryExecution.analyzed
    val origins = new PlanLineage(spark).of(plan)
    val asClear = key.paths.zip(plan.output).map { case (path, column) =>
      origins.get(column.exprId).fold[Origin](Origin.Clear)(_(Nil)) match {
        case Origin.Token(stamp) if binding.stamps.get(path).contains(stamp) => false
        case Origin.Clear | Origin.Null => true
        case _ =>
          throw invalid(
            s"${key.table}.${column.name} is not protected as ${Stamps.nameOf(contract.schema, path)} is.")
      }
    }
    val clearColumns =
      key.paths.zip(asClear).collect { case (path, true) => Paths.ordinal(path) }.toSet
    val children = rows.keys(
      key.paths,
      write =>
        write.stored.indices.map(i => if (clearColumns(i)) write.clear(i) else write.stored(i)))

    // A row may refer to another of the same write.
    val arriving =
      if (!isSelf) None
      else {
        val paths = key.to.map(name =>
          List(Step.Field(contract.schema.indexWhere(_.name.equalsIgnoreCase(name)))))
        Some(rows.keys(paths, _.stored).where(!col("held")).select(names.map(col): _*))
      }
    children.join(arriving.foldLeft(parent.toDF(names: _*))(_.union(_)), names, "left_anti")
  }

  /** A name without a database is that of a table beside the governed one. */
  private def parentTable(name: String): DataFrame =
    if (name.contains('.')) spark.table(name)
    else
      binding.table
        .sibling(name)
        .fold(load(new Path(binding.table.log.dataPath.getParent, name)))(spark.table)

  private def load(path: Path): DataFrame = spark.read.format("delta").load(path.toString)
}
