package dev.weir.spark.kernel

import scala.collection.JavaConverters._

import com.fasterxml.jackson.databind.{JsonNode, ObjectMapper}
import org.apache.spark.sql.types.{DataType, StructType}

import dev.weir.spark.kernel.Step.Path

/** What happens to a row that breaks a rule. */
sealed abstract class Action(val name: String) extends Product with Serializable

object Action {
  case object Warn extends Action("warn")
  case object Quarantine extends Action("quarantine")
  case object Reject extends Action("reject")

  def named(name: String): Action = Seq(Warn, Quarantine, Reject).find(_.name == name).get
}

final case class Rule(name: String, column: String, action: Action, kind: Rule.Kind) {
  def label: String = if (column.isEmpty) name else s"$name on $column"
}

object Rule {
  sealed trait Kind extends Product with Serializable

  /** Broken by a row, which can then be held back. */
  sealed trait PerRow extends Kind
  final case class Value(input: Int, rejectsNull: Boolean) extends PerRow
  final case class Predicate(sql: String) extends PerRow
  final case class Unique(paths: Seq[Path]) extends PerRow
  final case class ForeignKey(paths: Seq[Path], table: String, to: Seq[String]) extends PerRow

  /** The statement could not compute the value for a top-level column. */
  final case class Computation(ordinal: Int) extends PerRow

  /** Not a rule of the contract: Weir refused the statement itself. */
  case object Refusal extends Kind

  /** A number measured over the whole write. */
  sealed trait Measure extends Kind { def threshold: String }
  final case class Tally(input: Int, threshold: String) extends Measure
  final case class Duplicates(paths: Seq[Path], threshold: String) extends Measure
  final case class RowCount(threshold: String) extends Measure
  final case class Query(sql: String, threshold: String) extends Measure
}

final case class Protection(method: String, key: Option[String]) {
  def reversible: Boolean = method == "ff1" || method == "siv"
}

/** A place in a row whose values go to the kernel. */
final case class Input(name: String, path: Path, encoding: String, protection: Option[Protection])

final case class Mismatch(rule: String, column: String, detail: String)

/** A contract as the kernel has bound it to a table's schema. */
final case class Contract(
    id: String,
    version: String,
    objectName: String,
    onFail: Action,
    schema: StructType,
    mismatches: Seq[Mismatch],
    absentColumns: Seq[String],
    needsSealKey: Boolean,
    inputs: IndexedSeq[Input],
    ownRules: IndexedSeq[Rule]) {

  /** The contract's own rules, then [[castRule]] and [[errorRule]] for each column. */
  val rules: IndexedSeq[Rule] = ownRules ++ schema.indices.flatMap { i =>
    Seq(
      Rule("type", schema(i).name, onFail, Rule.Computation(i)),
      Rule("expression", schema(i).name, Action.Reject, Rule.Computation(i)))
  }

  /** Broken by a value that does not fit the column's type. */
  def castRule(ordinal: Int): Int = ownRules.size + 2 * ordinal

  /** Broken where plain Delta would have failed the job, and no action can do better. */
  def errorRule(ordinal: Int): Int = castRule(ordinal) + 1

  /** The index in `inputs` of each protected path. */
  val protectedPaths: Map[Path, Int] =
    inputs.indices.filter(inputs(_).protection.isDefined).map(i => inputs(i).path -> i).toMap

  def rulesOf[K](select: PartialFunction[Rule.Kind, K]): Seq[(K, Int)] =
    ownRules.indices.flatMap(i => select.lift(ownRules(i).kind).map(_ -> i))

  /** The paths of each rule that compares rows by a key. */
  val keys: Seq[Seq[Path]] = ownRules.map(_.kind).collect {
    case rule: Rule.Unique => rule.paths
    case rule: Rule.Duplicates => rule.paths
    case rule: Rule.ForeignKey => rule.paths
  }

  /** The positions of the columns that hold a protected value. */
  val protectedColumns: Set[Int] = protectedPaths.keySet.collect { case Step.Field(i) :: _ => i }

  /** The positions of the columns that no written row may leave NULL. */
  val requiredColumns: Set[Int] = ownRules
    .collect {
      case Rule(_, _, action, Rule.Value(input, true)) if action != Action.Warn =>
        inputs(input).path
    }
    .collect { case List(Step.Field(i)) => i }
    .toSet

  /** The positions of the primary key's columns; none if it has a nested part. */
  val primaryKey: Seq[Int] = ownRules
    .collectFirst {
      case Rule("primaryKey", _, _, Rule.Unique(paths)) if paths.forall(_.size == 1) =>
        paths.collect { case List(Step.Field(i)) => i }
    }
    .getOrElse(Nil)

  def label: String = s"$id $version"
}

object Contract {
  private val mapper = new ObjectMapper

  private[kernel] def parse(plan: Array[Byte], schema: StructType): Contract = {
    val json = mapper.readTree(plan)
    Contract(
      text(json, "id"),
      text(json, "version"),
      text(json, "object"),
      Action.named(text(json, "onFail")),
      schema,
      list(json, "mismatches").map(m =>
        Mismatch(text(m, "rule"), text(m, "column"), text(m, "detail"))),
      list(json, "absent").map(_.asText),
      json.path("needsSealKey").asBoolean,
      list(json, "columns").map(input(_, schema)),
      list(json, "rules").map(rule(_, schema))
    )
  }

  private def input(json: JsonNode, schema: StructType): Input = {
    val protection = Option(json.path("protect")).filter(_.isObject).map { protect =>
      Protection(text(protect, "method"), Option(protect.path("key").textValue).filter(_.nonEmpty))
    }
    Input(
      text(json, "name"),
      path(list(json, "path").toList, schema),
      text(json, "encoding"),
      protection)
  }

  private def rule(json: JsonNode, schema: StructType): Rule = {
    def paths = list(json, "paths").map(steps => path(steps.asScala.toList, schema))
    def threshold = text(json, "threshold")
    val kind = text(json, "kind") match {
      case "row" => Rule.Value(json.get("input").asInt, json.get("rejectsNull").asBoolean)
      case "predicate" => Rule.Predicate(text(json, "sql"))
      case "unique" => Rule.Unique(paths)
      case "foreignKey" =>
        Rule.ForeignKey(paths, text(json, "table"), list(json, "to").map(_.asText))
      case "tally" => Rule.Tally(json.get("input").asInt, threshold)
      case "duplicates" => Rule.Duplicates(paths, threshold)
      case "rowCount" => Rule.RowCount(threshold)
      case "query" => Rule.Query(text(json, "sql"), threshold)
    }
    Rule(text(json, "name"), text(json, "column"), Action.named(text(json, "action")), kind)
  }

  private def path(steps: List[JsonNode], within: DataType): Path = steps match {
    case Nil => Nil
    case json :: rest =>
      val step = json.asText match {
        case "element" => Step.Element
        case "key" => Step.Key
        case "value" => Step.Value
        case _ => Step.Field(within.asInstanceOf[StructType].fieldIndex(text(json, "field")))
      }
      step :: path(rest, Step.typeAt(within, List(step)).get)
  }

  private def text(json: JsonNode, key: String): String = json.get(key).asText
  private def list(json: JsonNode, key: String): Vector[JsonNode] = json.get(key).asScala.toVector
}
