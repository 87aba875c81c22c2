package dev.weir.spark.plan

import scala.collection.mutable

import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.logical._
import org.apache.spark.sql.delta.catalog.DeltaTableV2
import org.apache.spark.sql.delta.commands.cdc.CDCReader.DeltaCDFRelation
import org.apache.spark.sql.delta.files.TahoeFileIndex
import org.apache.spark.sql.execution.LogicalRDD
import org.apache.spark.sql.execution.datasources.{HadoopFsRelation, LogicalRelation}
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation
import org.apache.spark.sql.weir.SparkInternals

import dev.weir.spark.Settings
import dev.weir.spark.kernel.Step
import dev.weir.spark.kernel.Step.Path
import dev.weir.spark.table.{GovernedTable, Stamps}

/** Finds which of an analyzed plan's columns hold tokens that it read from governed tables. */
final class PlanLineage(spark: SparkSession) {
  import PlanLineage.Origins

  private val commonTables = mutable.Map.empty[Long, Seq[Path => Origin]]

  /** An attribute that the result lacks is clear. */
  def of(plan: LogicalPlan): Origins = plan match {
    case definition: CTERelationDef =>
      val origins = of(definition.child)
      commonTables(definition.id) = byPosition(definition.child, origins)
      origins
    case reference: CTERelationRef => assign(plan, commonTables.getOrElse(reference.cteId, Nil))
    case rdd: LogicalRDD =>
      val batch = SparkInternals.currentMicroBatch(spark).filter(_.toRdd eq rdd.rdd).map(_.analyzed)
      batch.fold(stamped(plan))(query => assign(plan, byPosition(query, of(query))))
    case _: LeafNode => stamped(plan)
    case _: Union =>
      val inputs = plan.children.map(child => byPosition(child, of(child)))
      assign(
        plan,
        inputs.transpose.map(column => (path: Path) => Origin.anyOf(column.map(_(path)))))
    case _ => derived(plan, (plan.children ++ plan.subqueries).flatMap(of).toMap)
  }

  private def derived(plan: LogicalPlan, inputs: Origins): Origins = {
    val lineage = new Lineage(name => inputs.get(name.exprId))
    def either(values: Seq[Expression], prefix: Path = Nil): Path => Origin =
      memoized(path => Origin.anyOf(values.map(lineage.origin(_, prefix ++ path))))

    val defined: Origins = plan match {
      case expand: Expand => assign(plan, expand.projections.transpose.map(either(_)))
      case generate: Generate if generate.generator.isInstanceOf[ExplodeBase] =>
        val collection = generate.generator.children.head
        val parts = Step.from(collection.dataType).map { case (step, _) =>
          either(Seq(collection), List(step))
        }
        generate.generatorOutput.takeRight(parts.size).map(_.exprId).zip(parts).toMap
      case _ =>
        plan.expressions.collect { case alias: Alias =>
          alias.exprId -> either(Seq(alias.child))
        }.toMap
    }
    // Whatever else an operator makes, such as the output of mapInPandas, may hold any of its input.
    lazy val opaque = Origin.computedFrom(plan.references.toSeq.flatMap(lineage.origins))
    val passed = plan.inputSet
    inputs ++ plan.output
      .filterNot(passed.contains)
      .map(_.exprId -> ((_: Path) => opaque)) ++ defined
  }

  private def stamped(leaf: LogicalPlan): Origins = {
    lazy val meaning = if (readsGovernedTable(leaf)) "tokens" else new Settings(spark).taggedInput
    def origin(stamp: String): Origin = meaning match {
      case "tokens" => Origin.Token(stamp)
      case "clear" => Origin.Clear
      case _ => Origin.Unsure
    }
    assign(
      leaf,
      leaf.output.map { column =>
        val stamps = Stamps.in(column.dataType, column.metadata)
        (path: Path) => stamps.get(path).fold[Origin](Origin.Clear)(origin)
      })
  }

  private def readsGovernedTable(leaf: LogicalPlan): Boolean = {
    val source = leaf match {
      case v1: LogicalRelation => v1.relation
      case v2: DataSourceV2Relation => v2.table
      case _ => leaf
    }
    source match {
      case files: HadoopFsRelation =>
        files.location match {
          case index: TahoeFileIndex => GovernedTable.isGoverned(index.metadata)
          case _ => false
        }
      case changes: DeltaCDFRelation =>
        GovernedTable.isGoverned(changes.snapshotWithSchemaMode.snapshot.metadata)
      case table: DeltaTableV2 => GovernedTable.isGoverned(table.initialSnapshot.metadata)
      case _ => false
    }
  }

  private def assign(plan: LogicalPlan, columns: Seq[Path => Origin]): Origins =
    plan.output.map(_.exprId).zip(columns).toMap

  private def byPosition(plan: LogicalPlan, origins: Origins): Seq[Path => Origin] =
    plan.output.map(column => origins.getOrElse(column.exprId, (_: Path) => Origin.Clear))

  private def memoized(find: Path => Origin): Path => Origin = {
    val known = mutable.Map.empty[Path, Origin]
    path => known.getOrElseUpdate(path, find(path))
  }
}

object PlanLineage {
  type Origins = Map[ExprId, Path => Origin]
}
