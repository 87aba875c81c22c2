package dev.weir.spark.stage

import org.apache.spark.sql.DataFrame
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.logical.{Filter, LogicalPlan, Project, Union}
import org.apache.spark.sql.weir.{Shim, SparkInternals}

import dev.weir.spark.kernel.Step.Path
import dev.weir.spark.plan.{Paths, Write}

/** The rows that a statement would write before any is held back, for rules that span rows. */
private[stage] final class WrittenRows(stager: Stager, staged: Staged, target: => LogicalPlan) {
  private val scope = stager.scope
  private val layout = staged.layout
  private val stagedColumns = AttributeSet(layout.all)

  /**
   * The rows' id, whether they are held, and `values`. It joins to the target only the rows that
   * need it.
   */
  def select(names: Seq[String])(values: Write => Seq[Expression]): LogicalPlan = {
    val byWrite = stager.writes.map(values)
    val isLocal = byWrite.map(_.forall(_.references.subsetOf(stagedColumns))).toArray
    def project(rows: LogicalPlan, write: Expression, writes: Seq[Int]): LogicalPlan = {
      val columns = names.indices.map { i =>
        val cases = writes.map { w =>
          (
            EqualTo(write, Literal(w)),
            Cast(byWrite(w)(i), SparkInternals.nullable(byWrite.head(i).dataType)))
        }
        Alias(CaseWhen(cases), names(i))()
      }
      Project(
        Seq(layout.id, layout.held) ++ columns,
        Filter(In(write, writes.map(Literal(_))), rows))
    }
    val isDirect = (matched: Int, unmatched: Int) =>
      matched == unmatched && (matched == Write.Nothing || matched >= 0 && isLocal(matched))
    def rows(direct: Boolean) = staged.select(staged.tally.rows) { (batch, i) =>
      isDirect(batch.ifMatched(i).toInt, batch.ifUnmatched(i).toInt) == direct
    }

    val direct = Some(byWrite.indices.filter(isLocal))
      .filter(_.nonEmpty)
      .map(project(rows(direct = true), layout.ifMatched, _))
    val joined =
      if (direct.isDefined && staged.tally.routes.forall(isDirect.tupled)) None
      else {
        val (pairs, write) = stager.routing.pairs(rows(direct = false), target, few = false)
        Some(project(pairs, write, byWrite.indices))
      }
    (direct ++ joined).reduce[LogicalPlan](Union(_, _))
  }

  /** A frame of `id`, `held` and `key0`, `key1`...: a row for each key without a NULL. */
  def keys(paths: Seq[Path], row: Write => Seq[Expression]): DataFrame = {
    val rows = select(paths.indices.map(i => s"column$i"))(keyColumns(paths, row))
    expanded(rows, rows.output.take(2), paths, rows.output.drop(2))
  }

  /**
   * The same for every row that some clause might write, which needs no join. None if the clauses
   * that write keys differ in them.
   */
  def candidateKeys(paths: Seq[Path], row: Write => Seq[Expression]): Option[DataFrame] =
    stager.writes.filterNot(leavesAll(paths)).map(keyColumns(paths, row)).distinct match {
      case Seq(columns) if columns.forall(_.references.subsetOf(stagedColumns)) =>
        Some(expanded(staged.all, Seq(layout.id, layout.held), paths, columns))
      case _ => None
    }

  private def leavesAll(paths: Seq[Path])(write: Write): Boolean =
    paths.map(Paths.ordinal).forall(write.untouched)

  private def keyColumns(paths: Seq[Path], row: Write => Seq[Expression])(
      write: Write): Seq[Expression] =
    paths.map(Paths.column(row(write), _)).map { value =>
      if (leavesAll(paths)(write)) Literal(null, value.dataType) else value
    }

  private def expanded(
      rows: LogicalPlan,
      about: Seq[Attribute],
      paths: Seq[Path],
      columns: Seq[Expression]): DataFrame = {
    val (plan, keys) = paths.zip(columns).foldLeft((rows, Vector.empty[Expression])) {
      case ((input, done), (path, column)) =>
        val (output, key) = Paths.expand(input, column, path.tail)
        (output, done :+ key)
    }
    val named = about.zip(Seq("id", "held")) ++ keys.zip(keys.indices.map(i => s"key$i"))
    val complete = Filter(keys.map(IsNotNull(_)).reduce[Expression](And(_, _)), plan)
    Shim.frame(
      scope.binding.spark,
      Project(named.map { case (value, name) => Alias(value, name)() }, complete))
  }
}
