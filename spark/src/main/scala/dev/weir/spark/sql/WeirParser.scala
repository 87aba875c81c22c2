package dev.weir.spark.sql

import java.lang.reflect.{InvocationHandler, InvocationTargetException, Method, Proxy}

import scala.util.matching.Regex

import org.apache.spark.sql.catalyst.expressions.Literal
import org.apache.spark.sql.catalyst.parser.ParserInterface

import dev.weir.spark.ErrorClass

/**
 * Parses the statements that start with WEIR. Names, strings and conditions in them are Spark's.
 */
final class WeirParser private (spark: ParserInterface) extends InvocationHandler {
  import WeirParser._

  override def invoke(proxy: AnyRef, method: Method, arguments: Array[AnyRef]): AnyRef =
    Option(arguments).flatMap(_.headOption) match {
      case Some(sql: String)
          if method.getName.startsWith("parsePlan") && Start.findPrefixOf(sql).isDefined =>
        WeirCommand(parse(Start.replaceFirstIn(sql, "").replaceFirst("[;\\s]*$", "")))
      case _ =>
        try method.invoke(spark, Option(arguments).getOrElse(Array.empty[AnyRef]): _*)
        catch { case wrapped: InvocationTargetException => throw wrapped.getCause }
    }

  private def parse(text: String): Task = text match {
    case CheckSyntax(statement) => new Check(statement)
    case AdoptSyntax(table, contract, oldKeys, noSeal) =>
      val keys = Option(oldKeys).toSeq.flatMap(Text.r.findAllIn(_)).map(string)
      new Adopt(table, string(contract), keys, seals = noSeal == null)
    case ReleaseSyntax(table, reason) if string(reason).trim.nonEmpty =>
      new Release(table, string(reason))
    case ReplaySyntax(table, overwrite, ifNewer, where) =>
      new Replay(
        table,
        Option(where),
        Option(overwrite).map(_ => Option(ifNewer).getOrElse("true")))
    case ForgetSyntax(table, where) => new Forget(table, where)
    case VerifySyntax(table) => new Verify(table)
    // The text may hold a clear value, so it is not quoted.
    case _ =>
      throw ErrorClass.InvalidCommand(
        "That is not one of Weir's statements:" + Usage.map("\n  " + _).mkString)
  }

  private def string(quoted: String): String =
    spark.parseExpression(quoted).asInstanceOf[Literal].value.toString
}

object WeirParser {

  /** A proxy, because each version of Spark adds a method to the interface. */
  def around(parser: ParserInterface): ParserInterface =
    Proxy
      .newProxyInstance(
        getClass.getClassLoader,
        Array[Class[_]](classOf[ParserInterface]),
        new WeirParser(parser))
      .asInstanceOf[ParserInterface]

  private val Usage = Seq(
    "WEIR CHECK statement",
    "WEIR ADOPT table CONTRACT 'id' [OLD KEY 'name', ...] [NO SEAL]",
    "WEIR RELEASE table REASON 'text'",
    "WEIR REPLAY table [OVERWRITE [IF condition]] [WHERE condition]",
    "WEIR FORGET table WHERE condition",
    "WEIR VERIFY table"
  )

  private val Start = """(?is)\A(?:\s++|--[^\n]*+|/\*.*?\*/)*+WEIR\b\s*""".r
  private val Name = "((?:`[^`]*+`|[^\\s`]++)++)"
  private val Text = """(?:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")"""

  private def syntax(pattern: String): Regex = ("(?is)" + pattern.replace(" ", "\\s+")).r

  private val CheckSyntax = syntax("CHECK (.+)")
  private val AdoptSyntax = syntax(
    s"ADOPT $Name CONTRACT ($Text)(?: OLD KEY ($Text(?:\\s*,\\s*$Text)*))?( NO SEAL)?")
  private val ReleaseSyntax = syntax(s"RELEASE $Name REASON ($Text)")
  private val ReplaySyntax = syntax(s"REPLAY $Name( OVERWRITE(?: IF (.+?))?)?(?: WHERE (.+))?")
  private val ForgetSyntax = syntax(s"FORGET $Name WHERE (.+)")
  private val VerifySyntax = syntax(s"VERIFY $Name")
}
