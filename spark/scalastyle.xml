<scalastyle>
  <name>Weir</name>
  <check level="error" enabled="true" class="org.scalastyle.file.FileLengthChecker">
    <parameters><parameter name="maxFileLength">300</parameter></parameters>
  </check>
  <check level="error" enabled="true" class="org.scalastyle.scalariform.MethodLengthChecker">
    <parameters><parameter name="maxLength">70</parameter></parameters>
  </check>
  <check level="error" enabled="true" class="org.scalastyle.scalariform.ClassNamesChecker"/>
  <check level="error" enabled="true" class="org.scalastyle.scalariform.CovariantEqualsChecker"/>
  <check level="error" enabled="true" class="org.scalastyle.scalariform.EqualsHashCodeChecker"/>
  <check level="error" enabled="true" class="org.scalastyle.scalariform.MethodNamesChecker"/>
  <check level="error" enabled="true" class="org.scalastyle.scalariform.NotImplementedErrorUsage"/>
  <check level="error" enabled="true" class="org.scalastyle.scalariform.PublicMethodsHaveTypeChecker"/>
  <check level="error" enabled="true" class="org.scalastyle.scalariform.ReturnChecker"/>
  <check level="error" enabled="true" class="org.scalastyle.scalariform.StructuralTypeChecker"/>
  <check level="error" enabled="true" class="org.scalastyle.file.RegexChecker">
    <parameters><parameter name="regex">println|to(Lower|Upper)Case\(\)</parameter></parameters>
    <customMessage>Log through Log, and give case conversions a Locale.</customMessage>
  </check>
</scalastyle>
