<item ident="{{ ident }}" title="PCA {{ code|xml }}"><itemmetadata><qtimetadata>
<qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>fill_in_multiple_blanks_question</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ points }}</fieldentry></qtimetadatafield>
</qtimetadata></itemmetadata>
<presentation><material><mattext texttype="text/html">{{ html }}</mattext></material>
{% for blank, texts in blanks.items() %}
{% set first = loop.index * 10000 %}
<response_lid ident="response_{{ blank }}"><material><mattext>{{ blank }}</mattext></material><render_choice>
{% for text in texts %}
<response_label ident="{{ first + loop.index0 }}"><material><mattext texttype="text/plain">{{ text }}</mattext></material></response_label>
{% endfor %}
</render_choice></response_lid>
{% endfor %}
</presentation>
<resprocessing><outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
{% for blank in blanks %}
<respcondition><conditionvar><varequal respident="response_{{ blank }}">{{ loop.index * 10000 }}</varequal></conditionvar><setvar varname="SCORE" action="Add">{{ (100 / loop.length)|round(4) }}</setvar></respcondition>
{% endfor %}
</resprocessing></item>
