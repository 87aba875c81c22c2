package dev.weir.spark.plan

import scala.collection.mutable

import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.logical._
import org.apache.spark.sql.delta.catalog.DeltaTableV2
import org.apache.spark.sql.delta.files.TahoeFileIndex
import org.apache.spark.sql.execution.LogicalRDD
import org.apache.spark.sql.execution.datasources.{HadoopFsRelation, LogicalRelation}
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation
import org.apache.spark.sql.weir.SparkInternals

import dev.weir.spark.kernel.Step
import dev.weir.spark.kernel.Step.Path
import dev.weir.spark.table.{GovernedTable, Stamps}

/**
 * What a statement does, in the expressions that it was given.
 *
 * @param values
 *   what it assigns, by the position of the table's column
 */
final case class Assignments(
    sources: Seq[LogicalPlan] = Nil,
    values: Seq[(Int, Expression)] = Nil,
    conditions: Seq[Expression] = Nil)

/** A table's column. `isIndirect` if it only decides a value, as the condition of a CASE does. */
final case class SourceColumn(table: String, column: String, isIndirect: Boolean = false)

/**
 * Finds the tables and columns that a statement reads, for its report. Unlike [[PlanLineage]] it
 * decides nothing, so where it cannot see, it says that all of an operator's input may be the
 * source.
 */
final class ColumnSources(spark: SparkSession, target: GovernedTable, statement: Assignments) {
  import ColumnSources._

  // Immutable, because a union gives its first input's attributes a new meaning.
  private var known = Known(Map.empty)
  private val commonTables = mutable.Map.empty[Long, Seq[Sources]]
  private val tablesSeen = mutable.LinkedHashSet.empty[String]
  private val deciding = mutable.Set.empty[SourceColumn]

  statement.sources.foreach(visit)
  (statement.conditions ++ statement.values.map(_._2)).foreach(_.foreach {
    case subquery: SubqueryExpression => visit(subquery.plan)
    case _ =>
  })
  decidedBy(statement.conditions)

  def tables: Seq[String] = tablesSeen.toSeq

  /** The columns that join, filter, group or sort. */
  def decidingColumns: Set[SourceColumn] = deciding.toSet

  /** The sources of what lies at `path` within the value of `expression`. */
  def of(expression: Expression, path: Path): Set[SourceColumn] = known.of(expression, path)

  private def decidedBy(expressions: Seq[Expression]): Unit = deciding ++= known.all(expressions)

  private def visit(plan: LogicalPlan): Unit = plan match {
    case definition: CTERelationDef => commonTables(definition.id) = columnsOf(definition.child)
    case reference: CTERelationRef => assign(plan, commonTables.getOrElse(reference.cteId, Nil))
    case rdd: LogicalRDD =>
      val batch = SparkInternals.currentMicroBatch(spark).filter(_.toRdd eq rdd.rdd)
      batch.foreach(query => assign(plan, columnsOf(query.analyzed)))
    case _: LeafNode => read(plan)
    case _: Union =>
      val columns = plan.children.map(columnsOf).transpose
      assign(plan, columns.map(parts => memoized(path => parts.flatMap(_(path)).toSet)))
    case _ =>
      (plan.children ++ plan.subqueries).foreach(visit)
      derive(plan)
  }

  private def derive(plan: LogicalPlan): Unit = {
    val (inputs, passed) = (known, plan.inputSet)
    lazy val opaque = inputs.all(plan.references.toSeq)
    val made: Seq[(NamedExpression, Sources)] = plan match {
      case expand: Expand =>
        expand.output.zip(
          expand.projections.transpose.map(values => memoized(inputs.all(values, _))))
      case _ =>
        plan.output.map(column => column -> ((_: Path) => opaque)) ++
          plan.expressions.collect { case alias: Alias => alias -> memoized(inputs.of(alias, _)) }
    }
    plan match {
      case _: Project | _: Window | _: Expand =>
      case aggregate: Aggregate => decidedBy(aggregate.groupingExpressions)
      case _: Distinct | _: SetOperation => decidedBy(plan.children.flatMap(_.output))
      case _ => decidedBy(plan.expressions)
    }
    known = known.and(made.filterNot(column => passed.contains(column._1)))
  }

  private def read(leaf: LogicalPlan): Unit = {
    val names = namesOf(leaf)
    tablesSeen ++= names
    def at(i: Int)(path: Path): Set[SourceColumn] = {
      val within = if (Step.typeAt(leaf.output(i).dataType, path).isDefined) path else Nil
      names.map(SourceColumn(_, Stamps.nameOf(leaf.schema, Step.Field(i) :: within))).toSet
    }
    assign(leaf, leaf.output.indices.map(i => (path: Path) => at(i)(path)))
  }

  private def namesOf(leaf: LogicalPlan): Seq[String] = leaf match {
    case v1: LogicalRelation =>
      val named = v1.catalogTable.map(GovernedTable.nameOf)
      Some(v1.relation).collect { case files: HadoopFsRelation => files.location } match {
        case Some(delta: TahoeFileIndex) => Seq(deltaName(delta.path.toString, named))
        case Some(files) if named.isEmpty => folders(files.rootPaths.map(_.toString))
        case _ => named.toSeq
      }
    case v2: DataSourceV2Relation =>
      v2.table match {
        case delta: DeltaTableV2 =>
          Seq(
            deltaName(
              delta.deltaLog.dataPath.toString,
              delta.catalogTable.map(GovernedTable.nameOf)))
        case _ =>
          val catalog = v2.catalog.map(_.name).filter(_ != GovernedTable.SessionCatalog).toSeq
          v2.identifier.map(id => (catalog ++ id.namespace :+ id.name).mkString(".")).toSeq
      }
    case hive: HiveTableRelation => Seq(GovernedTable.nameOf(hive.tableMeta))
    case _ => Nil
  }

  private def deltaName(path: String, name: Option[String]): String =
    if (path == target.log.dataPath.toString) target.name else name.getOrElse(path)

  /** A pattern may stand for thousands of files, so several paths count as what holds them all. */
  private def folders(paths: Seq[String]): Seq[String] =
    paths
      .map(_.split('/').toSeq)
      .reduceOption((a, b) => a.zip(b).takeWhile(parts => parts._1 == parts._2).map(_._1))
      .filter(_.nonEmpty)
      .map(_.mkString("/"))
      .toSeq

  private def columnsOf(plan: LogicalPlan): Seq[Sources] = {
    visit(plan)
    val inputs = known
    plan.output.map(column => (path: Path) => inputs.of(column, path))
  }

  private def assign(plan: LogicalPlan, columns: Seq[Sources]): Unit =
    known = known.and(plan.output.zip(columns))
}

object ColumnSources {
  private type Sources = Path => Set[SourceColumn]

  private final case class Known(columns: Map[ExprId, Sources]) {
    def and(more: Seq[(NamedExpression, Sources)]): Known =
      Known(columns ++ more.map { case (column, sources) => column.exprId -> sources })

    def all(expressions: Seq[Expression], path: Path = Nil): Set[SourceColumn] =
      expressions.flatMap(of(_, path)).toSet

    def of(expression: Expression, path: Path): Set[SourceColumn] = (expression, path) match {
      case (alias: Alias, _) => of(alias.child, path)
      case (name: NamedExpression, _) => columns.get(name.exprId).toSeq.flatMap(_(path)).toSet
      case (cast: Cast, _) => of(cast.child, path)
      case (field: GetStructField, _) => of(field.child, Step.Field(field.ordinal) :: path)
      case (struct: CreateNamedStruct, Step.Field(i) :: rest) =>
        all(struct.valExprs.lift(i).toSeq, rest)
      // This is how a struct is rebuilt, which must not make each field depend on all the others.
      case (If(IsNull(_), Literal(null, _), struct: CreateNamedStruct), _) => of(struct, path)
      case (choice: CaseWhen, _) =>
        oneOf(choice, choice.branches.map(_._2) ++ choice.elseValue, path)
      case (Lineage.OneOf(values), _) => oneOf(expression, values, path)
      case (subquery: SubqueryExpression, _) => all(subquery.plan.output)
      case _ => all(expression.children)
    }

    private def oneOf(choice: Expression, values: Seq[Expression], path: Path): Set[SourceColumn] =
      all(values, path) ++
        all(choice.children.filterNot(c => values.exists(_ eq c))).map(_.copy(isIndirect = true))
  }

  private def memoized(find: Sources): Sources = {
    val found = mutable.Map.empty[Path, Set[SourceColumn]]
    path => found.getOrElseUpdate(path, find(path))
  }
}
