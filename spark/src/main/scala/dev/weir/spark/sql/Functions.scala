package dev.weir.spark.sql

import org.apache.spark.sql.{SparkSession, SparkSessionExtensions}
import org.apache.spark.sql.catalyst.FunctionIdentifier
import org.apache.spark.sql.catalyst.expressions.{Cast, Expression, ExpressionInfo, Literal}
import org.apache.spark.sql.catalyst.plans.logical.{Filter, LogicalPlan}
import org.apache.spark.sql.catalyst.rules.Rule
import org.apache.spark.sql.catalyst.trees.TreePattern.FILTER
import org.apache.spark.sql.types.{NullType, StringType}

import dev.weir.spark.ErrorClass
import dev.weir.spark.plan.{Exchange, KnownToken}
import dev.weir.spark.table.{Binding, Seal, Stamps, TokenKernels}

/** Weir's SQL functions. */
object Functions {
  def inject(extensions: SparkSessionExtensions): Unit = {
    def add(name: String, usage: String)(build: Seq[Expression] => Expression): Unit = {
      val info =
        new ExpressionInfo(getClass.getName, null, name, usage, "", "", "", "", "", "", "built-in")
      extensions.injectFunction((FunctionIdentifier(name), info, build))
    }
    add(Seal.Name, "_FUNC_() - The constraint that seals a table; see WEIR ADOPT.")(_ =>
      Seal.resolve())
    add(
      "weir_tokenize",
      "_FUNC_(value, table, column) - The token that the column stores for the value.") {
      exchange("weir_tokenize", _, reveal = false)
    }
    add(
      "weir_detokenize",
      "_FUNC_(token, table, column) - The value of one of the column's tokens. It needs the key.") {
      exchange("weir_detokenize", _, reveal = true)
    }
    extensions.injectOptimizerRule(_ => PushableTokens)
  }

  private def exchange(function: String, arguments: Seq[Expression], reveal: Boolean): Expression =
    arguments match {
      case Seq(value, Literal(name, _: StringType), Literal(column, _: StringType))
          if name != null && column != null && (value.dataType
            .isInstanceOf[StringType] || value.dataType == NullType) =>
        val spark = SparkSession.active
        val table = Task.governed(spark, name.toString)
        val schema = table.metadata.schema
        val (path, stamp) = Stamps
          .of(schema)
          .find(entry => Stamps.nameOf(schema, entry._1).equalsIgnoreCase(column.toString))
          .getOrElse {
            throw ErrorClass.InvalidCommand(
              s"$function: ${table.name} holds no tokens in a column called $column.")
          }
        if (reveal && !TokenKernels.isReversible(stamp)) {
          throw ErrorClass.TokenMisuse(
            s"$function: the tokens in ${table.name}.$column cannot be reversed.")
        }
        // Only this column's key: whoever may read one column need not hold the others'.
        val contract = new Binding(spark, table, schema).contract
        val key = contract.protectedPaths
          .get(path)
          .flatMap(contract.inputs(_).protection)
          .flatMap(_.key)
          .getOrElse(column.toString)
        val kernel = TokenKernels.find(spark, stamp, Seq(key)).getOrElse {
          throw ErrorClass.KeyUnavailable(
            s"$function: the key '$key' is not here, or did not make the tokens in ${table.name}.$column.")
        }
        val exchange = Exchange(
          if (value.dataType == NullType) Cast(value, StringType) else value,
          kernel,
          Map(Nil -> 0),
          reveal)
        if (!reveal && value.isInstanceOf[Literal])
          KnownToken(Literal(exchange.eval(), StringType), stamp)
        else exchange
      case _ =>
        throw ErrorClass.InvalidCommand(
          s"$function takes a string, then a table's and a column's name as literals.")
    }

  /** A filter passes no value on, so there a token can be a plain literal, which skips files. */
  private object PushableTokens extends Rule[LogicalPlan] {
    override def apply(plan: LogicalPlan): LogicalPlan =
      plan.transformWithPruning(_.containsPattern(FILTER)) { case filter: Filter =>
        filter.transformExpressions { case token: KnownToken => token.child }
      }
  }
}
