use super::{lines, source};
use crate::shop::Shop;

#[track_caller]
fn exported(dialect: &str, file: &str, fields: &str) -> Vec<String> {
    assert_eq!(source(file).dialect(), Some(dialect));
    assert!(source(file).faults().is_empty(), "{:?}", source(file).faults());
    lines(file, fields)
}

#[test]
fn shopify_is_read_under_both_sets_of_headers() {
    let rows = "cap,Cap,Size,S,C1,shopify,4,9.00,12.00\ncap,,,M,C2,,0,9.50,\n";
    for header in [
        "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price,Variant Compare At Price",
        "URL handle,Title,Option1 name,Option1 value,SKU,Inventory tracker,Inventory quantity,Price,Compare-at price",
    ] {
        let read = exported("shopify", &format!("{header}\n{rows}"), "handle name options sku stock price");
        assert_eq!(read, ["cap|Cap|Size: S|C1|4|9.00", "cap|Cap|Size: M|C2|-|9.50"]);
    }
    let inventory = "Handle,Title,Option1 Name,Option1 Value,SKU,Location,On hand (current),On hand (new)\ncap,Cap,Size,S,C1,Shed,3,\ncap,Cap,Size,S,C1,Van,not stocked,\n";
    assert_eq!(exported("shopify-inventory", inventory, "sku stock"), ["C1|3", "C1|-"]);
}

#[test]
fn a_suppliers_table_is_no_export_for_one_header() {
    let files = [
        "handle,title,sku,price\nash,Hammer,H1,9\n",
        "Type,SKU,Name,Price\nsimple,H1,Hammer,9\n",
        "id,name,list_price\n1,Hammer,9\n",
    ];
    for file in files {
        assert_eq!((source(file).dialect(), source(file).records()[0].handle.as_str()), (None, ""), "{file}");
    }
}

#[test]
fn a_type_under_no_header_is_no_sign_of_an_export() {
    Shop::new().write("file", "ID,\n1,simple\n").refuses("inspect file", "no column is known to hold the name");
}

#[test]
fn woocommerce_is_read_in_its_translations() {
    let rows = "1;variable;R;Rope;1;;;;;Length;\"1\\,5 m\"\n2;variation;R1;Rope - 1,5 m;1;7;3,00;4,50;R;Length;1\\,5 m\n3;simple, virtual;N;\"Net &amp; Pole\";0;;;8;;Mesh;Fine, Wide\n4;subscription;K;Knots;1;;;2;;;\n";
    let headers = [
        "ID;Type;SKU;Name;In stock?;Stock;Sale price;Regular price;Parent;Attribute 1 name;Attribute 1 value(s)",
        "ID;Typ;Artikelnummer;Name;Vorrätig?;Lager;Angebotspreis;Regulärer Preis;Übergeordnetes Produkt;Attribut 1 Name;Attribut 1 Wert(e)",
        "ID;Type;UGS;Nom;En stock ?;Stock;Tarif promo;Tarif régulier;Parent;Nom de l’attribut 1;Valeur(s) de l’attribut 1",
        "ID;Tipo;SKU;Nombre;¿En inventario?;Inventario;Precio rebajado;Precio normal;Superior;Nombre del atributo 1;Valor(es) del atributo 1",
        "ID;Tipo;COD;Nome;In stock?;Magazzino;Prezzo in offerta;Prezzo di listino;Genitore;Nome dell'attributo 1;Valore dell'attributo 1",
        "ID;Tipo;SKU;Nome;Em estoque?;Estoque;Preço promocional;Preço;Ascendente;Nome do atributo 1;Valores do atributo 1",
        "ID;Type;SKU;Naam;Op voorraad?;Voorraad;Actieprijs;Reguliere prijs;Hoofd;Naam eigenschap 1;Waarde eigenschap 1",
        "Identyfikator;Rodzaj;SKU;Nazwa;W magazynie?;Stan magazynowy;Cena promocyjna;Cena;Nadrzędny;Nazwa atrybutu 1;Wartości atrybutu 1",
        "ID;Тип;Артикул;Имя;В наличии?;Запасы;Акционная цена;Базовая цена;Родительский;Имя атрибута 1;Значение(-я) аттрибута(-ов) 1",
    ];
    for header in headers {
        let read = exported("woocommerce", &format!("{header}\n{rows}"), "id sku name options stock price");
        assert_eq!(
            read,
            ["2|R1|Rope|Length: 1,5 m|7|4.50", "3|N|Net & Pole|-|0|8", "4|K|Knots|-|in stock|2"],
            "{header}"
        );
    }
}

#[test]
fn magento_has_one_record_for_each_simple_product() {
    let file = "sku,store_view_code,product_type,categories,name,price,special_price,msrp_price,qty,manage_stock,use_config_manage_stock,configurable_variations
V-S,,simple,\"Root/Wear/Vests,Root/Sale\",Vest S,20.000000,15,,4.0000,0,1,
V-S,fr,simple,,Gilet S,,,,,,,
V,,configurable,,Vest,,,,0,,,\"sku=V-S,size=S|sku=V-M,size=M\"
G,,virtual,,Gift Wrap,2,,,0,0,0,
";
    let read = exported("magento", file, "id name options category price cost stock");
    assert_eq!(read, ["V-S|Vest S|size: S|Wear > Vests|20.000000|-|4", "G|Gift Wrap|-|-|2|-|-"]);
}

#[test]
fn bigcommerce_variants_follow_their_product() {
    let bulk = "Item Type,Product ID,Product Name,Product Code/SKU,Price,Cost Price,Retail Price,Track Inventory,Current Stock Level
Product,1,Vest,V,20.00,8.00,0.00,by option,0
  SKU,7,\"[RT]Size=S,[CS]Color=Red:#ff0000\",V-S,,,,,4
  Rule,3,,V-S,[ADD]2,,,,
Product,2,Hat,H,9.00,0.00,12.00,none,0
";
    let newer = "Item,ID,Name,SKU,Options,Inventory Tracking,Current Stock,Price,Cost Price
Product,1,Vest,V,,variant,0,20.00,8.00
Variant,7,,V-S,Type=Rectangle|Name=Size|Value=SType=Swatch|Name=Color|Value=Red[#ff0000],,4,,
Image,9,,,,,,,
Product,2,Hat,H,,none,0,9.00,0
";
    for file in [bulk, newer] {
        let read = exported("bigcommerce", file, "sku name options price cost stock");
        assert_eq!(read, ["V-S|Vest|Size: S / Color: Red|20.00|8.00|4", "H|Hat|-|9.00|-|-"]);
    }
}

#[test]
fn other_systems_give_their_selling_price_cost_and_stock() {
    let files = [
        (
            "prestashop",
            "Product ID;Active (0/1);Name *;Price tax excluded;Cost price;Reference #;Supplier reference #;Quantity;Unit price\n1;1;Vest;20;8;V1;X9;4;300",
        ),
        (
            "odoo",
            "id,name,default_code,color,price,list_price,standard_price,qty_available\np_1,Vest,V1,3,0.0,20,8,4.0",
        ),
        ("odoo", "Nom,Référence interne,Prix de vente,Coût,Quantité en stock\nVest,V1,20,8,4"),
        (
            "shopware",
            "id;product_number;active;stock;name;price_net;price_gross;purchase_prices_net;purchase_prices_gross\nf1;V1;1;4;Vest;16.81;20;8;9.52",
        ),
        (
            "square",
            "Token,Item Name,Variation Name,SKU,Price,Default Unit Cost,Current Quantity Shed,New Quantity Shed\nT,Vest,Regular,V1,20,8,4,",
        ),
        (
            "lightspeed-x",
            "id,handle,sku,name,supply_price,retail_price,track_inventory,inventory_Shed\nf1,vest,V1,Vest,8,20,1,4",
        ),
        (
            "lightspeed-r",
            "System ID,Custom SKU,Manufact. SKU,Item,Qty.,Price,MSRP,Default Cost\n21,V1,X9,Vest,4,$20,$25,$8",
        ),
    ];
    for (dialect, file) in files {
        assert_eq!(exported(dialect, file, "sku name options price cost stock"), ["V1|Vest|-|20|8|4"], "{file}");
    }
}

#[test]
fn an_export_that_leaves_a_choice_says_so() {
    let outlets =
        source("handle,sku,name,supply_price,retail_price,inventory_Shed,inventory_Van\nvest,V1,Vest,8,20,4,1");
    assert_eq!(outlets.records()[0].stock, None);
    assert_eq!(outlets.sheets()[0].missing[0].candidates, ["inventory_Shed", "inventory_Van"]);
    let combinations = "Product ID;Attribute (Name:Type:Position)*;Value (Value:Position)*;Reference;Impact on price\n1;Size:select:0;S:0;V1;2";
    Shop::new().write("file", combinations).refuses("inspect file", "PrestaShop combinations");
}

#[test]
fn magentos_additional_attributes_give_cost_and_barcode() {
    let file = "sku,store_view_code,attribute_set_code,product_type,name,price,additional_attributes
M1,,Default,simple,Mug,9,\"note=\"\"a,cost=1\"\",cost=4.200000,ean=\"\"4006381333931\"\"\"
M2,,Default,simple,Cup,8,color=Red";
    assert_eq!(super::lines(file, "cost barcode"), ["4.200000|4006381333931", "-|-"]);
}
