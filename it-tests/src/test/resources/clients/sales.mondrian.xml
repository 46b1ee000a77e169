<Schema name="Shop">
  <Cube name="Sales">
    <Table name="orders"/>
    <Dimension name="Customer" foreignKey="customer">
      <Hierarchy hasAll="true" primaryKey="id">
        <Table schema="crm" name="customers"/>
        <Level name="Region" column="region" uniqueMembers="true"/>
      </Hierarchy>
    </Dimension>
    <Measure name="Orders" column="id" aggregator="count" formatString="0"/>
  </Cube>
</Schema>
